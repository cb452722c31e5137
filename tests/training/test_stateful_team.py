"""Two curators branch, edit, retrain, exchange and merge, beside a plain model of their bases."""

import tempfile
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule
from support import hits_file, labels_of, protein, write

import funclass_db
from funclass_db.records import Decision
from funclass_db.training.merging.conflicts import ConflictError

KEYS = [f"P0000{n}" for n in range(5)]
PLACES = ["Cytoplasm", "Nucleus", "Secreted"]
REMOVED = ("removed", True)
keys = st.sampled_from(KEYS)
picks = st.integers(0, 59)


@dataclass(eq=False)
class Model:
    """A version. Classes go by the name that they were made with, whatever they are called now."""

    classes: dict
    """Each one's name and parent, or None and the class that it was merged into."""
    proteins: dict
    """Each one's class, and whether a curator said so."""
    parent: "Model | None" = None
    rests_on: list = field(default_factory=list)

    def next(self):
        return Model(deepcopy(self.classes), dict(self.proteins), self, [self])

    def now(self, key):
        name, other = self.classes[key]
        return key if name else self.now(other)

    def lineage(self, key):
        parent = self.classes[key := self.now(key)][1]
        return [*(self.lineage(parent) if parent else []), key]

    def path(self, key):
        return " > ".join(self.classes[each][0] for each in self.lineage(key))

    def living(self):
        return sorted(key for key, (name, _) in self.classes.items() if name)

    def word(self, key, now):
        label, curated = said = self.proteins[key]
        return said if said == REMOVED else (now(label), curated)

    def labels(self):
        return {k: (self.path(v[0]),) for k, v in self.proteins.items() if v != REMOVED}

    def ancestors(self):
        found, waiting = set(), [self]
        while waiting:
            if (each := waiting.pop()) not in found:
                found.add(each)
                waiting += each.rests_on
        for each in list(found):
            while each := each.parent:
                found.add(each)
        return found


class Unmodelled(Exception):
    """A merge whose rules are too fine for this model. test_merge.py has those."""


class Disputed(Exception):
    pass


def either(old, ours, theirs):
    if ours != old and theirs not in (old, ours):
        raise Disputed
    return theirs if ours == old else ours


def merged_classes(old, ours, theirs):
    if not old.classes.keys() <= ours.classes.keys() & theirs.classes.keys():
        raise Unmodelled
    classes = ours.classes | theirs.classes
    for key in ours.classes.keys() & theirs.classes.keys():
        if key not in old.classes:
            raise Unmodelled
        values = [each.classes[key] for each in (old, ours, theirs)]
        if all(name for name, _ in values):
            classes[key] = tuple(either(*each) for each in zip(*values, strict=True))
        else:
            classes[key] = either(*values)
    return classes


def merged(old, ours, theirs, policy):
    """The merge, and the proteins in conflict."""
    new = Model(merged_classes(old, ours, theirs), {}, ours, [ours, theirs])
    try:
        paths = [new.path(key) for key in new.living()]
    except RecursionError:
        raise Disputed from None
    if len(set(paths)) < len(paths):
        raise Unmodelled
    conflicts = []
    for key in KEYS:
        was, first, last = (each.word(key, new.now) for each in (old, ours, theirs))
        if any(
            each.word(key, new.now) != each.word(key, lambda c, e=each: new.now(e.now(c)))
            for each in (old, ours, theirs)
        ):
            raise Unmodelled
        try:
            new.proteins[key] = either(was, first, last)
        except Disputed:
            if first[1] != last[1]:  # a curator against the annotation
                new.proteins[key] = first if first[1] else last
            else:
                conflicts.append(key)
                new.proteins[key] = first if policy == "first" else last
    return new, conflicts


class Team(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.files = {who: funclass_db.open(self.folder / f"{who}.db") for who in ("ann", "bob")}
        self.annotation = {key: PLACES[n % 3] for n, key in enumerate(KEYS)}
        self.logs = {}
        """The models of each file's and base's versions."""
        self.calls = []
        self.numbers = count()
        self.free_names, self.reused_names = [], set()

    def teardown(self):
        try:
            for (who, name), log in self.logs.items():
                for number, model in enumerate(log, 1):
                    self.compare(self.files[who].base(f"{name}@{number}"), model)
            assert [db.check() for db in self.files.values()] == [[], []]
        finally:
            for db in self.files.values():
                db.close()
            self.scratch.cleanup()

    def compare(self, base, model):
        assert labels_of(base) == model.labels()
        assert set(base.scheme.classes) == set(map(model.path, model.living()))

    def made(self, who, base, model):
        log = self.logs.setdefault((who, base.name), [])
        if base.summary.is_new:
            log.append(model)
        else:
            assert model.labels() == log[-1].labels()
        self.compare(base, model)

    def pick(self, number):
        """A base that is being worked on, and a model of its next version."""
        worked_on = [each for each in sorted(self.logs) if each[1] != "sent"]
        who, name = worked_on[number % len(worked_on)]
        return who, self.files[who], name, self.logs[who, name][-1].next()

    def release(self):
        rows = (
            [key, f"SUBCELLULAR LOCATION: {self.annotation[key]}.", protein(key)] for key in KEYS
        )
        table = write(
            self.folder / "e.tsv", ["Entry", "Subcellular location [CC]", "Sequence"], *rows
        )
        for db in self.files.values():
            db.import_entries(table)

    @initialize()
    def start(self):
        self.release()
        ann = self.files["ann"]
        proteins = {key: (place, False) for key, place in self.annotation.items()}
        first = Model({each: (each, None) for each in PLACES}, proteins)
        self.made("ann", ann.train("b", source="location"), first)
        self.made("ann", ann.branch("b", "trial"), first.next())
        self.send("ann", "bob", "b")

    def send(self, sender, receiver, name):
        path = self.folder / f"{next(self.numbers)}.db"
        self.files[sender].base("b").export(path)
        self.logs[receiver, name] = list(self.logs[sender, "b"])
        taken = self.files[receiver].import_base(path, name)
        self.compare(taken, self.logs[receiver, name][-1])

    @rule(number=picks, key=keys, which=picks)
    def correct(self, number, key, which):
        who, db, name, model = self.pick(number)
        label = model.living()[which % len(model.living())]
        if model.word(key, model.now)[0] != label:
            model.proteins[key] = label, True
        self.made(who, db.train(name, {key: model.path(label)}), model)

    @rule(number=picks, key=keys, parent=st.sampled_from(PLACES))
    def add_a_class_under_the_first_name_of_its_parent(self, number, key, parent):
        who, db, name, model = self.pick(number)
        if parent in self.reused_names:  # a table then means the class that has taken it over
            return
        child = f"class {next(self.numbers)}"
        model.classes[child], model.proteins[key] = (child, model.now(parent)), (child, True)
        self.made(who, db.train(name, {key: f"{parent} > {child}"}), model)

    @rule(number=picks, key=keys)
    def remove(self, number, key):
        who, db, name, model = self.pick(number)
        if model.proteins[key] != REMOVED:
            model.proteins[key] = REMOVED
            self.made(who, db.untrain(name, [key]), model)

    @rule(number=picks, key=keys, place=st.sampled_from(PLACES))
    def retrain_on_a_new_release(self, number, key, place):
        self.annotation[key] = place
        self.release()
        who, db, name, model = self.pick(number)
        for each, (_, curated) in model.proteins.items():
            if not curated:
                model.proteins[each] = self.annotation[each], False
        self.made(who, db.train(name, source="location"), model)

    @rule(number=picks, which=picks, reuse=st.booleans())
    def rename(self, number, which, reuse):
        who, db, name, model = self.pick(number)
        key = model.living()[which % len(model.living())]
        old, parent = model.classes[key]
        in_use = {each for each, _ in model.classes.values()}
        free = [each for each in self.free_names if reuse and each not in in_use]
        new = free[-1] if free else f"name {next(self.numbers)}"
        self.free_names.append(old)
        self.reused_names.update(free[-1:])
        base = db.rename_class(name, model.path(key), new)
        model.classes[key] = new, parent
        self.made(who, base, model)

    @rule(number=picks, which=picks, other=picks, merges=st.booleans())
    def move_or_merge_a_class(self, number, which, other, merges):
        who, db, name, model = self.pick(number)
        key, target = (model.living()[n % len(model.living())] for n in (which, other))
        parent = model.classes[key][1]
        if key not in model.lineage(target) and (
            merges or target != (parent and model.now(parent))
        ):
            edit = db.merge_classes if merges else db.move_class
            base = edit(name, model.path(key), model.path(target))
            model.classes[key] = None if merges else model.classes[key][0], target
            self.made(who, base, model)

    @rule(number=picks, which=picks)
    def revert(self, number, which):
        who, db, name, _ = self.pick(number)
        log = self.logs[who, name]
        model = log[which % len(log)].next()
        model.parent = log[-1]
        self.made(who, db.revert(f"{name}@{which % len(log) + 1}"), model)

    @rule(number=picks, key=keys)
    def classify(self, number, key):
        who, db, name, model = self.pick(number)
        if model.proteins[key] != REMOVED:
            hits = hits_file(self.folder / "hits", (key, key, 1e-60))
            run = db.base(name).classify({key: protein(key)}, hits=hits, method="best-hit")
            self.calls.append((who, name, run.number, key, model.now(model.proteins[key][0])))

    @rule(which=picks)
    def accept_an_old_call(self, which):
        if self.calls:
            who, name, run, key, label = self.calls[which % len(self.calls)]
            model = self.logs[who, name][-1].next()
            if label in model.classes:
                model.proteins[key] = model.now(label), True
                self.made(who, self.files[who].review(run, [Decision(key, "accept")]), model)

    @rule(into=st.sampled_from(["b", "trial"]), policy=st.sampled_from(["first", "last"]))
    def merge_a_branch(self, into, policy):
        self.merge("ann", into, "b" if into == "trial" else "trial", policy)

    @rule(who=st.sampled_from(["ann", "bob"]), policy=st.sampled_from(["first", "last"]))
    def merge_the_colleagues_work(self, who, policy):
        self.send("bob" if who == "ann" else "ann", who, "sent")
        self.merge(who, "b", "sent", policy)

    def merge(self, who, name, source, policy):
        db, ours, theirs = self.files[who], self.logs[who, name][-1], self.logs[who, source][-1]
        shared = ours.ancestors() & theirs.ancestors()
        forks = [a for a in shared if not any(a in b.ancestors() for b in shared - {a})]
        if forks[1:]:
            return
        try:
            model, conflicts = merged(forks[0], ours, theirs, policy)
        except Unmodelled:
            return
        except Disputed:
            with pytest.raises(ConflictError):
                db.merge(name, source)
            return
        if conflicts:
            with pytest.raises(ConflictError) as refusal:
                db.merge(name, source)
            assert [each.subject for each in refusal.value.conflicts] == conflicts
        self.made(who, db.merge(name, source, on_conflict=policy if conflicts else None), model)


TestTeam = Team.TestCase
TestTeam.settings = settings(max_examples=8, stateful_step_count=30, phases=[Phase.generate])
