"""A curator's review of a run."""

from typing import TYPE_CHECKING, Annotated

import typer

from ..base import Base
from ..errors import InputError, NotFoundError
from ..formats.output.tables import Rows, format_of, guarded
from ..records import Decision
from ..results import qualified
from ..run import Run
from ..scheme import full_title
from .app import Message, Output, RunNumber, TableFormat, checked_output, command, database
from .changes import tell_change
from .runs import show_explanation
from .terminal import ask, say, show

if TYPE_CHECKING:
    from ..training.review_sheet import SheetRow


@command()
def review(
    run: RunNumber,
    decisions: Annotated[
        str | None,
        typer.Option("--apply", metavar="FILE", help="Train on the decisions in this table."),
    ] = None,
    prompt: Annotated[bool, typer.Option("--prompt", help="Decide each call at a prompt.")] = False,
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many calls.")] = 20,
    message: Message = "",
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """List a run's least certain calls and its near misses, and accept or correct them.

    A decision is `accept`, `none` (it has no class), the right class, or `new:` and a new class.
    A `note` stays with the label, and a changed `start` or `end` becomes its region.
    Undecided calls are ignored. The result is the base's next version.

    \b
    Examples:
      funclass review 1 --prompt
      funclass review 1 -n 50 -o review.xlsx
      funclass review 1 --apply review.xlsx
    """
    from ..training.review_sheet import COLUMNS, refuse_to_overwrite_decisions

    if (decisions is not None) + prompt + bool(output or format) > 1:
        raise InputError("choose one: list the calls (-o, --format), --apply or --prompt")
    with database() as db:
        if decisions is not None:
            tell_change(db.review(run, decisions, message=message))
        elif prompt:
            reviewed = db.run(run)
            answers = _ask(reviewed, db.base(reviewed.info.base), db.review_sheet(run, count))
            tell_change(db.review(run, answers, message=message))
        else:
            if path := checked_output(output):
                refuse_to_overwrite_decisions(path)
            rows: Rows = db.review_sheet(run, count)
            if path and (format or format_of(path)) == "tsv":  # this one is bound for a spreadsheet
                rows = (tuple(map(_spreadsheet_cell, row)) for row in rows)
            show(COLUMNS, rows, format, path)


def _spreadsheet_cell(value: object) -> str:
    text = guarded(value)
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text


def _ask(run: Run, base: Base, rows: "list[SheetRow]") -> list[Decision]:
    from ..training.review import check_decision

    say(
        "accept or ok; none: no class; a class: correct it; ?: explain; Enter: skip; q: finish",
        always=True,
    )
    answers: list[Decision] = []
    for call in {(each.sample, each.query, each.class_id): each for each in rows}.values():
        name = qualified(call.sample, call.query) if run.samples[1:] else call.query
        query = f"{name} {call.description:.60}".strip()
        confidence = f"{call.confidence}{'' if call.called else ', a near miss'}"
        question = f"{query}: {full_title(call.class_id, call.name)} ({confidence}) >"
        while True:
            answer = ask(question)
            if answer is None or answer.lower() == "q":
                return answers
            if answer == "?":
                show_explanation(run, name, "table")
                continue
            try:
                check_decision(answer, base.scheme)
            except NotFoundError as error:
                say(str(error), style="yellow", always=True)
                continue
            answers.append(Decision(call.query, answer, call.class_id, sample=call.sample))
            break
    return answers
