"""Commands that look after the file."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError, StoreError
from ..store.versions import require_unversioned
from .app import command, database
from .terminal import ask, clear_progress, counted, say


@command()
def delete(
    what: Annotated[list[str], typer.Argument(metavar="RUN | BASE", show_default=False)],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Delete runs or whole bases. A base's branches and runs stay.

    \b
    Examples:
      funclass delete 3 4
      funclass delete riley-trial --yes
    """
    with database() as db:
        names = list(dict.fromkeys(what))
        for name in names:
            require_unversioned(name)
        described = [
            f"run {name} ({counted(db.run(int(name)).info.queries, 'query', 'queries')})"
            if name.isdecimal()
            else f"the base {name} ({counted(db.base(name).version, 'version')})"
            for name in names
        ]
        if not yes and (ask(f"Delete {', '.join(described)}? [y/N]") or "").lower() not in (
            "y",
            "yes",
        ):
            raise InputError("nothing was deleted; answer y, or give --yes")
        for name in names:
            db.delete_run(int(name)) if name.isdecimal() else db.delete_base(name)
        say(f"Deleted {', '.join(described)}. `funclass gc` frees the space.")


@command()
def gc() -> None:
    """Free what nothing refers to, and shrink the file.

    \b
    Example:
      funclass gc
    """
    with database() as db:
        before = db.path.stat().st_size
        freed = ", ".join(f"{count:,} {table}" for table, count in db.gc().items())
        saved = max(before - db.path.stat().st_size, 0)
        say(f"Rows freed: {freed or 'none'}. The file is {saved / 1e6:,.1f} MB smaller.")


@command()
def check() -> None:
    """Verify the file and the caches.

    \b
    Example:
      funclass check
    """
    with database() as db:
        problems = db.check()
        clear_progress()
        sys.stdout.writelines(f"{each}\n" for each in problems)
        if problems:
            raise StoreError(f"{db.path} has {counted(len(problems), 'problem')}; restore a backup")
        say(f"{db.path} is sound.", style="green")


@command()
def backup(file: Annotated[Path, typer.Argument(metavar="FILE", show_default=False)]) -> None:
    """Copy the database to a new file, safely while it is in use.

    \b
    Example:
      funclass backup lab-2027-01.db
    """
    with database() as db:
        db.backup(file)
        say(f"Copied {db.path} to {file}.")
