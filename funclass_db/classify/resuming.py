"""Which unfinished run a command may go on with."""

from collections.abc import Sequence
from typing import NamedTuple

from ..results import RunInfo, Sample
from ..settings import Settings
from ..store import runs
from ..store.connection import Store
from ..store.content import Content
from ..store.reference import Reference
from ..store.samples import samples_of
from .samples import Inputs


class BrokenRuns(NamedTuple):
    content: Content
    settings: Settings
    """Less those of the samples."""
    snapshot: int | None
    """The one that was asked for, if any."""
    any_version: bool

    def newest(self, target: Store, digest: str, samples: Sequence[Sample]) -> RunInfo | None:
        """Of the input with this `digest`. A taxon that is not given may be any."""
        for run in reversed(runs.runs_of_input(target, digest)):
            pairs = zip(samples, samples_of(target, run.number), strict=False)
            if self._fits(target, run) and all(a.taxon in ("", b.taxon) for a, b in pairs):
                return run
        return None

    def of_transcripts(self, inputs: Inputs, snapshot: int) -> list[RunInfo]:
        """Those that may be of these files, and began with another version or `snapshot`.

        Hits choose the proteins of transcripts, so the files must be read as the run read them.
        """
        store = self.content.store
        if not all(each.sample.file for each in inputs.samples):  # a pipe is read only once
            return []
        return [
            run
            for run in reversed(runs.runs(store))
            if self._fits(store, run)
            and run.source == str(inputs)
            and (run.version, run.snapshot) != (self.content.version.number, snapshot)
            and any(each.dna == "transcripts" for each in samples_of(store, run.number))
        ]

    def _fits(self, target: Store, run: RunInfo) -> bool:
        if run.finished or run.settings.shared_by(()) != self.settings:
            return False
        if target is not self.content.store:  # a side file holds one version and snapshot
            return True
        versions = self.content.line if self.any_version else [self.content.version.id]
        return (
            runs.version_of(target, run).id in versions
            and run.base == self.content.version.base
            and self.snapshot in (None, run.snapshot)
        )


def state_of(store: Store, run: RunInfo) -> tuple[Content, Reference]:
    return Content(store, runs.version_of(store, run)), Reference(store, run.snapshot)
