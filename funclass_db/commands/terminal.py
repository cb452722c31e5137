"""What a person sees: tables on standard output; progress and remarks on standard error."""

import logging
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from .. import progress
from ..formats.output.tables import Rows, cell_text, one_line, save_table, write_table

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_SILENCE_SECONDS = 1
_TABLE_PAGE = 500


class _Display(logging.Handler):
    """Shows the library's remarks, and a bar for the work in hand."""

    def __init__(self, quiet: bool) -> None:
        super().__init__(logging.WARNING if quiet else logging.INFO)
        self.quiet = quiet
        self._bar: Progress | None = None
        self._task: tuple[str, TaskID] | None = None
        self.silence_timer = threading.Timer(_SILENCE_SECONDS, self.advance, ("Working", 0, None))
        """Shows a bar for work that reports nothing itself."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            say(f"Warning: {record.getMessage()}", style="yellow", always=True)
        else:
            say(record.getMessage())

    def advance(self, task: str, done: int, total: int | None) -> None:
        self.silence_timer.cancel()
        assert self.lock
        with self.lock:  # the search reports from a thread of its own
            bar = self._bar = self._bar or _new_bar()
            if self._task and self._task[0] != task:
                bar.remove_task(self._task[1])
                self._task = None
            self._task = self._task or (task, bar.add_task(one_line(task), total=total))
            bar.update(self._task[1], completed=done, total=total)

    def clear(self) -> None:
        self.silence_timer.cancel()
        if self.silence_timer.is_alive():
            self.silence_timer.join()
        if self._bar:
            self._bar.stop()
        self._bar = self._task = None


def _new_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress, TextColumn

    _, *columns = Progress.get_default_columns()
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.start()
    return bar


_displays: list[_Display] = []


@contextmanager
def session(*, quiet: bool) -> Iterator[None]:
    current = _Display(quiet)
    _displays.append(current)
    progress.log.addHandler(current)
    level = progress.log.level
    progress.log.setLevel(logging.INFO)
    is_watched = sys.stderr.isatty() and not quiet
    if is_watched:
        current.silence_timer.start()
    try:
        with progress.listening(current.advance if is_watched else None):
            yield
    finally:
        current.clear()
        progress.log.setLevel(level)
        progress.log.removeHandler(_displays.pop())


def clear_progress() -> None:
    for each in _displays:
        each.clear()


def is_quiet() -> bool:
    return any(each.quiet for each in _displays)


def say(text: str, *, style: str | None = None, always: bool = False) -> None:
    """One line on standard error. Text is never read as markup."""
    if is_quiet() and not always:
        return
    clear_progress()
    if sys.stderr.isatty():
        from rich.console import Console

        Console(stderr=True, soft_wrap=True).out(one_line(text), style=style, highlight=False)
    else:
        print(one_line(text), file=sys.stderr)


def ask(question: str) -> str | None:
    """The answer, or None at the end of the input."""
    clear_progress()
    print(one_line(question), end=" ", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    return answer.strip() if answer else None


def wants_table(format: str | None, output: Path | None) -> bool:
    return not output and (format == "table" or (format is None and sys.stdout.isatty()))


def show(columns: Sequence[str], rows: Rows, format: str | None, output: Path | None) -> None:
    """A Rich table for a terminal; for a pipe or a file, TSV or the format asked for."""
    if output:
        save_table(columns, rows, output, format)
    elif wants_table(format, output):
        draw(columns, rows)
    else:
        clear_progress()
        write_table(columns, rows, format or "tsv", sys.stdout)


def draw(columns: Sequence[str], rows: Rows, *, title: str = "", stderr: bool = False) -> None:
    """A long table is drawn a page at a time, so that it starts at once."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    remaining = iter(rows)
    page = list(islice(remaining, _TABLE_PAGE))
    clear_progress()
    console = Console(stderr=stderr)
    if title:
        console.print(Text(one_line(title), style="bold"))
    for rows_now in chain([page], iter(lambda: list(islice(remaining, _TABLE_PAGE)), [])):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for n, name in enumerate(columns):
            is_number = any(isinstance(row[n], int | float) for row in rows_now)
            table.add_column(
                Text(one_line(name)), justify="right" if is_number else "left", overflow="fold"
            )
        for row in rows_now:
            table.add_row(*(Text(cell_text(value)) for value in row))
        console.print(table)
    console.print()


def counted(number: int, thing: str, plural: str = "") -> str:
    return f"{number:,} {thing if number == 1 else plural or thing + 's'}"
