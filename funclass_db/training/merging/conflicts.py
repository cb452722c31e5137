"""Where both sides of a merge changed one thing differently, and how that is settled."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, TypeVar, get_args

from ...errors import InputError, NotFoundError

T = TypeVar("T")
Choice = Literal["first", "last", "union"]
_SHOWN = 5


class Conflict(NamedTuple):
    """`kind` is `protein`, `class`, `meaning` (one id for two classes) or `setting`."""

    kind: str
    subject: str
    first: str
    """What the base that is merged into says."""
    last: str
    source: str
    """The version that is merged in, and says `last`."""

    def __str__(self) -> str:
        return f"{self.subject} has {self.first}, but {self.last} in {self.source}"


OnConflict = Choice | Literal["refuse"] | Callable[[Conflict], Choice] | None


class ConflictError(InputError):
    """A merge was refused for its `conflicts`."""

    def __init__(self, conflicts: list[Conflict]) -> None:
        self.conflicts = conflicts
        more = f"; and {len(conflicts) - _SHOWN:,} more" if conflicts[_SHOWN:] else ""
        super().__init__(
            f"nothing was merged: {'; '.join(map(str, conflicts[:_SHOWN]))}{more}."
            " Make the bases agree, or choose --on-conflict ask, first, last or union"
        )


class Referee:
    """Settles conflicts by a policy. One that is to be refused counts as `first` until the end."""

    def __init__(self, policy: OnConflict) -> None:
        known = [*get_args(Choice), "refuse"]
        if not (policy is None or callable(policy) or policy in known):
            raise NotFoundError("way to settle a conflict", policy, known)
        self._policy = policy
        self._answers: dict[Conflict, Choice] = {}
        self.start()

    def start(self) -> None:
        """A merge is planned again if another writer gets in first. Nobody is asked twice."""
        self.settled: dict[Conflict, Choice] = {}
        self._refused: dict[Conflict, None] = {}

    def __call__(self, conflict: Conflict, *, related: bool) -> Choice:
        policy = self._policy
        if policy is None:
            # Strangers that know different things of a protein have corrected nobody.
            policy = "refuse" if related or conflict.kind == "meaning" else "union"
        if callable(policy):
            if conflict not in self._answers:
                if (answer := policy(conflict)) not in get_args(Choice):
                    raise NotFoundError("way to settle a conflict", answer, get_args(Choice))
                self._answers[conflict] = answer
            policy = self._answers[conflict]
        if policy == "refuse":
            self._refused[conflict] = None
            return "first"
        self.settled[conflict] = policy
        return policy

    def remarks(self) -> Iterator[str]:
        for conflict, choice in self.settled.items():
            if conflict.kind == "meaning":
                base = conflict.source.partition("@")[0]
                kept = f"two classes, the last with '{base}/' before its id"
            elif choice == "union":
                kept = "both" if conflict.kind == "protein" else "the first"
            else:
                kept = f"the {choice}"
            yield f"Conflict: {conflict}; kept {kept}"

    def finish(self) -> None:
        if self._refused:
            raise ConflictError(list(self._refused))


def three_way(base: object, ours: T, theirs: T, settle: Callable[[], Choice] | None = None) -> T:
    """The value that changed. If both did, ours, unless `settle` says theirs."""
    if ours == base:
        return theirs
    if theirs in (base, ours):
        return ours
    return theirs if settle and settle() == "last" else ours
