"""IB3 on a base, held to a stated loss of accuracy, as a new version."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, TypedDict, Unpack

import numpy as np

from ..errors import InputError
from ..evaluation.measures import Estimate, rounded
from ..evaluation.splits import Fold, draw
from ..evaluation.tables import Metrics
from ..evaluation.trials import QueryKind, Trial, own_proteins
from ..evidence.base_view import BaseView
from ..methods.registry import declared
from ..progress import log
from ..records import Instance
from ..settings import Settings, check_share
from ..store import versions
from ..store.committing import Draft, commit, newest_of
from ..store.connection import Store
from ..store.content import Content, StoredInstance
from ..store.reference import Reference
from .ib3 import LEAST_AGREEMENT, Ib3, Records
from .nearest_instances import Ints, nearest_instances

HELD_OUT_SHARE = 0.15
MAX_HELD_OUT = 2500
"""With the share, the size of each of two sets: one steers, and the other is only reported on."""
FEWEST_HELD_OUT = 10
_HALVINGS = 4

_Estimates = dict[tuple[QueryKind, str], Estimate]


class CompactionOptions(TypedDict, total=False):
    dry_run: bool
    textbook: bool
    """Set aside all that IB3 does not keep, whatever is lost, and even a class's last instance."""
    max_loss: float
    """In hierarchical F1, or in an ontology in each branch's Fmax."""
    method: str
    """The method whose accuracy is measured."""
    seed: int
    threads: int | None
    message: str


@dataclass(frozen=True)
class _Options:
    dry_run: bool = False
    textbook: bool = False
    max_loss: float = 0.01
    method: str = Settings().method
    seed: int = 0
    threads: int | None = None
    message: str = ""

    def __post_init__(self) -> None:
        declared(self.method)
        check_share("a loss", self.max_loss)


class HeldOut(NamedTuple):
    """Accuracy on proteins that did not steer the compaction, with the loss's 95% interval."""

    query: str
    measure: str
    before: float
    after: float
    loss: float
    loss_low: float
    loss_high: float


@dataclass(frozen=True)
class Compaction:
    source: str
    version: str | None
    """The new version; None after a dry run, or when nothing was set aside."""
    before: int
    after: int
    """Active instances."""
    examined: int
    """The instances that no earlier compaction had seen."""
    tested: int = 0
    accuracy: list[HeldOut] = field(default_factory=list)
    """Empty when nothing was examined, or the base is too small to hold proteins out."""


def compact(store: Store, name: str, **options: Unpack[CompactionOptions]) -> Compaction:
    how = _Options(**options)
    if not how.dry_run:
        store.require_writable()
        versions.require_unversioned(name)
    content = Content(store, versions.find(store, name))
    source, before, by_accession = str(content.version), content.version.active, content.members()
    examined = sum(each.attempts is None for each in by_accession.values())
    if not examined:
        return Compaction(source, None, before, before, 0)

    members = [by_accession[each] for each in draw(by_accession, how.seed)]
    compactor = _Compactor(BaseView(content, Reference(store), threads=how.threads), members, how)
    recorded, accuracy = compactor.run()
    worst = max((each.loss for each in accuracy), default=0)
    if worst > how.max_loss and not how.textbook:
        log.warning("The loss on the test proteins is %.3f, above %s", worst, how.max_loss)
    after, version = sum(each.active for each in recorded), None
    if after < before and not how.dry_run:
        plan = _plan(store, content, members, recorded)
        origin = "compact --textbook" if how.textbook else f"compact --max-loss {how.max_loss}"
        committed = commit(store, name, plan, origin, how.message)
        version = str(committed.version) if committed.is_new else None
        after = committed.version.active
    return Compaction(source, version, before, after, examined, compactor.tested, accuracy)


def _plan(
    store: Store,
    source: Content,
    members: Sequence[StoredInstance],
    recorded: Sequence[StoredInstance],
) -> Callable[[Content | None, Reference], Draft]:
    def plan(head: Content | None, _: Reference) -> Draft:
        head = newest_of(store, source.version.base, head)
        draft = Draft.after(head)
        # What another writer has changed meanwhile is left for the next compaction.
        changed = {change.accession for change in source.changes_to(head)}
        for old, new in zip(members, recorded, strict=True):
            if old.accession not in changed:
                draft.change(old, new)
        return draft

    return plan


class _Compactor:
    """The first members are held out while IB3 sees the rest, and are presented to it last."""

    def __init__(self, view: BaseView, members: list[StoredInstance], how: _Options) -> None:
        self._view, self._members, self._how = view, members, how
        size = min(int(HELD_OUT_SHARE * len(members)), MAX_HELD_OUT)
        self._held = 2 * size
        classified = [each.accession for each in members[: self._held] if each.classes]
        self._steering, self._testing = classified[::2], classified[1::2]
        if len(self._testing) < FEWEST_HELD_OUT:
            if not how.textbook:
                raise InputError(
                    f"{view.content.version} has too few classified instances to measure a"
                    " loss on; --textbook compacts it unmeasured"
                )
            self._steering, self._testing = [], []
        self.tested = len(self._testing)
        self._proteins = own_proteins(view, classified)
        nearest = nearest_instances(view, [each.accession for each in members])
        self._ib3 = Ib3(members, view.scheme, nearest, how.seed)

    def run(self) -> tuple[list[StoredInstance], list[HeldOut]]:
        """The members as they are to be, and what that costs."""
        ib3, how = self._ib3, self._how
        held, rest = np.split(np.arange(len(self._members)), [self._held])
        covers = ib3.run(rest).cover

        def outcome(share: float, instances: Ints) -> tuple[Records, Ints]:
            """Demand as good a cover as that share of the textbook's spare instances had."""
            demand = LEAST_AGREEMENT
            if share < 1 and covers.any():
                demand = float(np.quantile(covers[covers > 0], 1 - share))
            records = ib3.run(instances, demand)
            spare = ib3.spare(instances, records, keep_classes=not how.textbook)
            return records, spare if share else spare[:0]

        @cache
        def measured(share: float) -> tuple[_Estimates, _Estimates]:
            return self._measure(outcome(share, rest)[1])

        def is_safe(share: float) -> bool:
            # A standard error to spare, or half of all compactions would pass the limit by chance.
            losses = (old - measured(share)[0][key] for key, old in measured(0)[0].items())
            return all(each.value + each.resampled.std() <= how.max_loss for each in losses)

        share = 1.0 if how.textbook else _largest_share(is_safe)
        accuracy = _compared(measured(0)[1], measured(share)[1]) if self.tested else []
        return self._recorded(*outcome(share, np.concatenate([rest, held]))), accuracy

    def _recorded(self, records: Records, spare: Ints) -> list[StoredInstance]:
        active = np.array([each.active for each in self._members])
        active[spare] = False
        columns = active.tolist(), records.successes.tolist(), records.attempts.tolist()
        return [
            old._replace(active=on, successes=right, attempts=tried)
            for old, on, right, tried in zip(self._members, *columns, strict=True)
        ]

    def _measure(self, spare: Ints) -> tuple[_Estimates, _Estimates]:
        """On the steering and on the test proteins, which one fit serves."""
        gone = (self._members[each] for each in spare.tolist())
        inactive = (Instance(m.accession, m.classes, m.private, active=False) for m in gone)
        view, scheme = self._view.overriding(inactive), self._view.scheme
        held_out = frozenset(each.accession for each in self._members[: self._held])
        folds = [Fold(self._steering + self._testing, held_out)]
        found: tuple[_Estimates, _Estimates] = {}, {}
        for kind in self._query_kinds():
            task = f"Testing with {len(spare):,} set aside"
            trial = Trial(view, self._proteins, kind, scheme)
            answers = trial.answers(folds, Settings(self._how.method), task)
            halves = answers[: len(self._steering)], answers[len(self._steering) :]
            for estimates, half in zip(found, halves, strict=True):
                metrics = Metrics(half, scheme, roots=True, seed=self._how.seed)
                wanted = [m for m in metrics.estimates if m != "hF"] or ["hF"]
                estimates.update(((kind, each), metrics.estimates[each]) for each in wanted)
        return found

    def _query_kinds(self) -> list[QueryKind]:
        """Those that most of the base's own proteins could be asked as."""
        entries = [each.entry for each in self._proteins.values()]
        able: dict[QueryKind, int] = {
            "sequence": sum(bool(each.sequence) for each in entries),
            "entry": sum(bool(each.function or each.keywords or each.interpro) for each in entries),
        }
        return [kind for kind, count in able.items() if 2 * count > len(entries)] or ["entry"]


def _largest_share(is_safe: Callable[[float], bool]) -> float:
    if is_safe(1):
        return 1
    safe, step = 0.0, 0.5
    for _ in range(_HALVINGS):
        safe += step * is_safe(safe + step)
        step /= 2
    return safe


def _compared(before: _Estimates, after: _Estimates) -> list[HeldOut]:
    rows = []
    for key, old in before.items():
        loss = old - after[key]
        values = rounded(old.value), rounded(after[key].value), rounded(loss.value)
        rows.append(HeldOut(*key, *values, *loss.interval))
    return rows
