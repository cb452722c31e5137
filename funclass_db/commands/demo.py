"""A tour on bundled Swiss-Prot data, in a folder of its own."""

import shlex
import shutil
import tempfile
from contextlib import ExitStack, chdir
from pathlib import Path
from typing import Annotated

import typer

from ..database import Database
from ..errors import InputError
from .app import DEFAULT_FILE, app
from .terminal import say

_PACKAGE = Path(__file__).resolve().parent.parent
_ENTRIES, _QUERIES = "mycoplasma_genitalium.xml.gz", "queries.fasta"


@app.command()
def demo(
    keep: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Work in this new folder, and leave it to explore."),
    ] = None,
) -> None:
    """Import, train, classify and explain on bundled data, offline.

    It never touches your own database.

    \b
    Example:
      funclass demo --keep tour
    """
    if keep and keep.exists():
        raise InputError("exists already; name a new folder", keep)
    # The wheel holds a copy of the checkout's fixtures/demo.
    data = _PACKAGE / "demo" if (_PACKAGE / "demo").is_dir() else _PACKAGE.parent / "fixtures/demo"
    with ExitStack() as stack:
        folder = keep or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="funclass-")))
        shutil.copytree(data, folder, dirs_exist_ok=True)
        stack.enter_context(chdir(folder))
        _step("Cache the Swiss-Prot proteome of Mycoplasma genitalium", "import", _ENTRIES)
        _step("Learn the EC classes from its own annotation", "train", "ec", "--from", "ec")
        _step(
            "Classify proteins of other bacteria", "classify", "ec", _QUERIES, "--format", "table"
        )
        with Database(DEFAULT_FILE) as db:
            surest = max(db.run(1), key=lambda each: each.confidence or 0)
        _step("Ask why", "explain", "1", surest.query, "--format", "table")
        _step("Every run stays in the file", "runs", "--format", "table")
    if keep:
        say(f"Go on from here: cd {shlex.quote(str(keep))} && funclass report 1")


def _step(purpose: str, *arguments: str) -> None:
    print(f"# {purpose}\n$ funclass {shlex.join(arguments)}", flush=True)
    app(["--db", DEFAULT_FILE, *arguments], standalone_mode=False)
    print(flush=True)
