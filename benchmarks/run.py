"""Run the speed benchmarks: whole commands side by side, reported as ratios.

Needs Debian's metastudent-data, mmseqs2, mmseqs2-examples, diamond-aligner and ncbi-blast+.
Whatever takes long to prepare stays in the work folder for the next run.
"""

import os
from functools import partial

import commands
import search
import streaming
from data import argument_parser, prepare
from rich.console import Console

PARTS = {
    "index": search.compare_indexes,
    **{plan: partial(search.compare_searches, plan=plan) for plan in search.PLANS},
    "import": commands.compare_imports,
    "classify": partial(commands.compare_classifying, reference="swissprot"),
    "classify-generated": partial(commands.compare_classifying, reference="generated"),
    "others": commands.time_the_others,
    "versions": commands.many_versions,
    "memory": streaming.memory,
    "listings": streaming.listings,
}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--repeats", type=int, default=1, help="runs to take the fastest of")
    options = parser.parse_args()
    prepare(options.work, options.data)
    bench = search.Bench(options.work, options.data, options.threads, options.repeats)
    os.environ.update(bench.environment)  # for the library calls
    for part in options.only:
        Console(width=120).print(PARTS[part](bench))


if __name__ == "__main__":
    main()
