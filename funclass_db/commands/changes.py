"""Telling what a command did to a base."""

from ..base import Base
from .terminal import counted, say

_LISTED = 10


def tell_change(base: Base) -> None:
    """What a command did to a base. Every lost label is named, even under --quiet."""
    summary, info = base.summary, base.info
    assert summary
    for note in summary.notes:
        say(note)
    if summary.replaced:
        say(
            "Replaced "
            + ", ".join(f"{old} by {new}" for old, new in sorted(summary.replaced.items()))
        )
    for accession, label in summary.lost_labels:
        say(f"{accession} lost the label '{label}'", style="yellow", always=True)
    if summary.left_out:
        say(
            f"Warning: left out {counted(len(summary.left_out), 'row')}",
            style="yellow",
            always=True,
        )
        for line, key, label, cause in summary.left_out[:_LISTED]:
            say(f"  {f'line {line}: ' if line else ''}{key} '{label}': {cause}")
        if summary.is_new and summary.left_out[_LISTED:]:
            say(f"  `funclass instances {base} --left-out` lists them all")
    held = counted(info.instances, "instance")
    held += f", {counted(info.negatives, 'negative')} among them" if info.negatives else ""
    done = ", ".join(f"{count:,} {kind}" for kind, count in sorted(summary.counts.items()))
    if summary.is_new:
        say(f"{base}: {done + '. It' if done else 'it'} holds {held}.", style="green")
    else:
        say(f"Nothing changed: {base} holds {held}.")
