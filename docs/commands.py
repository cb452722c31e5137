"""Writes commands.md from the commands' own help. Run it after changing a command."""

import inspect
from pathlib import Path

import typer

from funclass_db.commands import app

PAGE = Path(__file__).with_suffix(".md")
OPENING = """# Commands

`funclass [--db FILE] COMMAND`. Results go to standard output or `-o`; progress, summaries and
warnings go to standard error. A terminal gets tables, and a pipe gets TSV. `-` stands for standard
input. The exit code is 1 after an expected failure and 2 after a mistake in usage. `NO_COLOR` turns
colour off, and `funclass --install-completion` sets up the shell.
"""


def commands(group=None, path=()):
    """Each command and subcommand, with the words that call it."""
    for name, each in (group or typer.main.get_command(app)).commands.items():
        yield (*path, name), each
        if hasattr(each, "commands"):
            yield from commands(each, (*path, name))


def options_table(command):
    context = typer.Context(command)
    options = [p for p in command.params if p.param_type_name == "option" and not p.hidden]
    records = [p.get_help_record(context) for p in options if "completion" not in p.name]
    rows = [[cell.replace("|", "\\|") for cell in record] for record in records]
    lines = [f"| `{names}` | {' '.join(meaning.split())} |" for names, meaning in rows]
    return ["| Option | Meaning |", "|---|---|", *lines, ""] if lines else []


def usage(argument):
    name = argument.metavar + ("..." if argument.nargs < 0 else "")
    return name if argument.required else f"[{name}]"


def page():
    lines = [OPENING, *options_table(typer.main.get_command(app))]
    for words, command in commands():
        about, _, examples = inspect.cleandoc(command.help).partition("\b\n")
        arguments = [usage(p) for p in command.params if p.param_type_name == "argument"]
        lines += [
            f"### {' '.join(words)}",
            "",
            f"`{' '.join(['funclass', *words, *arguments])}`",
            "",
        ]
        lines += [about.strip(), "", *options_table(command)]
        lines += ["```sh", *(line.strip() for line in examples.splitlines()[1:]), "```", ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
