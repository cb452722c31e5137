"""The `funclass` command, and what all its subcommands share."""

import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from ..database import Database
from ..errors import FunclassError
from ..records import PathLike
from ..support.files import check_output
from . import terminal

DEFAULT_FILE = "funclass.db"


def group(help: str, **options: Any) -> typer.Typer:
    # Plain help: Rich's would load a Markdown parser, and read our examples' brackets as markup.
    return typer.Typer(
        help=help,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        **options,
    )


app = group(
    """Sort proteins into functional classes, and say why.

    \b
    From nothing to a report:
      funclass fetch swissprot
      funclass train ec --from ec
      funclass classify ec proteome.faa -o calls.tsv
      funclass report 1
    """,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@dataclass
class _Common:
    db: Path | None = None
    read_only: bool = False
    quiet: bool = False
    author: str = ""


_common: ContextVar[_Common] = ContextVar("common")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"funclass {version('funclass_db')}")
        raise typer.Exit


@app.callback()
def _root(
    db: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help=f"The database [default: $FUNCLASS_DB, then ./{DEFAULT_FILE}]."
        ),
    ] = None,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Never write to the database.")
    ] = False,
    quiet: Annotated[
        bool, typer.Option("--quiet", "-q", help="Show no progress and no summaries.")
    ] = False,
    author: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="Who makes the version [default: $FUNCLASS_AUTHOR, then your login name].",
            show_default=False,
        ),
    ] = "",
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    _common.set(_Common(db, read_only, quiet, author))


_AFTER_THE_COMMAND = [
    inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
    for name, default, annotation in (
        ("db", None, Annotated[Path | None, typer.Option("--db", hidden=True)]),
        ("read_only", False, Annotated[bool, typer.Option("--read-only", hidden=True)]),
        ("quiet", False, Annotated[bool, typer.Option("--quiet", "-q", hidden=True)]),
        ("author", "", Annotated[str, typer.Option("--author", hidden=True)]),
    )
]


def command(
    name: str | None = None, within: typer.Typer = app
) -> Callable[[Callable[..., None]], None]:
    """Register a command. It shows progress, and takes the common options after its name too."""

    def register(function: Callable[..., None]) -> None:
        @wraps(function)
        def run(**arguments: Any) -> None:
            common = _common.get()
            for each in _AFTER_THE_COMMAND:
                setattr(common, each.name, arguments.pop(each.name) or getattr(common, each.name))
            with terminal.session(quiet=common.quiet):
                function(**arguments)

        signature = inspect.signature(function)
        parameters = [*signature.parameters.values(), *_AFTER_THE_COMMAND]
        vars(run)["__signature__"] = signature.replace(parameters=parameters)
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        within.command(name)(run)

    return register


def database_path() -> Path:
    return _common.get().db or _default_path()


def _default_path() -> Path:
    return Path(os.environ.get("FUNCLASS_DB") or DEFAULT_FILE)


@contextmanager
def database(*, create: bool = False) -> Iterator[Database]:
    """Only commands that bring data make a missing file, and only once their input is read."""
    common = _common.get()
    db = Database(database_path(), read_only=common.read_only, create=create)
    with closing(db), db.authored_by(common.author):
        yield db


def checked_output(path: Path | None, *inputs: PathLike | None) -> Path | None:
    """The file for `-o`, refused now if it would fail later; None for standard output."""
    if path is None or str(path) in ("-", "/dev/stdout"):
        return None
    check_output(path, never=(database_path(), *inputs))
    return path


def _base_names(context: typer.Context, incomplete: str) -> list[str]:
    """For shell completion."""
    path = context.find_root().params.get("db") or _default_path()
    try:
        with Database(path, read_only=True) as db:
            return [each.base for each in db.bases() if each.base.startswith(incomplete)]
    except FunclassError:
        return []


BaseName = Annotated[str, typer.Argument(metavar="BASE", autocompletion=_base_names)]
VersionName = Annotated[
    str,
    typer.Argument(
        metavar="BASE[@V]",
        help="A base, with a version number or a tag.",
        autocompletion=_base_names,
    ),
]
RunNumber = Annotated[int, typer.Argument(metavar="RUN", show_default=False)]
Message = Annotated[
    str, typer.Option("--message", "-m", metavar="TEXT", help="A note for the log.")
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output."),
]
TableFormat = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="F",
        help="table, tsv, csv, json, jsonl or xlsx [default: by -o's extension].",
    ),
]
Threads = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Cores to use [default: all].")
]
Sensitive = Annotated[
    bool, typer.Option("--sensitive", help="Search harder for remote homologues.")
]
MinIdentity = Annotated[
    float | None,
    typer.Option(metavar="X", help="No class without a hit in it this identical (0 to 1)."),
]
MinCoverage = Annotated[
    float | None, typer.Option(metavar="X", help="That hit must cover this share of the instance.")
]
