/* Calls one kernel on the memory in a file: arm_caller FILE ADDRESS KERNEL ARGUMENT... */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef long kernel(long, long, long, long, long, long);
kernel funclass_sort_seeds, funclass_fill_flanks, funclass_search;

int main(int count, char **words) {
    int file = open(words[1], O_RDWR);
    void *address = (void *)atol(words[2]);
    size_t size = lseek(file, 0, SEEK_END);
    if (mmap(address, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) != address)
        return 1;
    kernel *chosen = !strcmp(words[3], "sort_seeds")    ? funclass_sort_seeds
                     : !strcmp(words[3], "fill_flanks") ? funclass_fill_flanks
                                                        : funclass_search;
    long given[6] = {0};
    for (int n = 4; n < count; n++)
        given[n - 4] = atol(words[n]);
    printf("%ld\n", chosen(given[0], given[1], given[2], given[3], given[4], given[5]));
    return 0;
}
