"""Whatever is done to a file, its old versions and runs stay as they were."""

import io
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from support import entry_table, labels_of, mutated, protein

import funclass_db

KEYS = [f"P0000{n}" for n in range(8)]
QUERIES = {f"q{n}": protein(n) for n in range(3)}
keys = st.sampled_from(KEYS)
classes = st.sampled_from(["A > x", "A > y", "B > x", "C"])
picks = st.integers(0, 99)


def fields(key, variant):
    family = int(key[-1]) % 3
    return {
        "entry_name": f"N{key}_ECOLI",
        "name": f"family{(family + variant) % 3} kinase",
        "keywords": f"K{family};V{variant}",
        "sequence": mutated(protein(family), every=5 + int(key[-1]) + variant),
    }


def content(base):
    text = io.StringIO()
    base.export(text)
    return base.instances(), text.getvalue()


class Curator(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.db = funclass_db.open(self.folder / "lab.db")
        self.cached = dict.fromkeys(KEYS, 0)
        self.labels = {}
        self.versions = {}
        self.runs = {}
        self.branches = 0

    def teardown(self):
        try:
            self.db.gc()
            self.old_versions_keep_their_content()
            assert self.db.check() == []
            for number, (version, outcomes, explanations) in self.runs.items():
                assert list(self.db.run(number).outcomes()) == outcomes
                assert list(self.db.run(number).explanations()) == explanations
                if version in self.versions:
                    assert list(self.db.reclassify(number, version).outcomes()) == outcomes
                    assert self.replayed(self.db.run(number), version) == outcomes
        finally:
            self.db.close()
            self.scratch.cleanup()

    def replayed(self, run, version):
        """In an export of the run's base, as a colleague would."""
        name = version.partition("@")[0]
        if not (path := self.folder / f"{name}.db").exists():
            self.db.base(name).export(path)
        with funclass_db.open(path) as sent:
            assert sent.check() == []
            how = {"method": run.info.settings.method, "snapshot": run.info.snapshot}
            return list(sent.base(version).classify(QUERIES, **how).outcomes())

    def pick(self, names, number):
        return sorted(names)[number % len(names)]

    def made(self, base, expected):
        assert labels_of(base) == expected
        self.labels[base.name] = expected
        self.versions.setdefault(str(base), content(base))

    def release(self):
        entries = {key: fields(key, variant) for key, variant in self.cached.items()}
        self.db.import_entries(entry_table(self.folder / "release.tsv", entries), full=True)

    @initialize()
    def start(self):
        self.release()
        labels = {key: ("A > x" if n % 3 else "C",) for n, key in enumerate(KEYS[:6])}
        self.made(self.db.train("first", labels), labels)
        self.classify(0, "funclass")

    @rule(key=keys, variant=st.integers(0, 2))
    def revise(self, key, variant):
        self.cached[key] = variant
        self.release()

    @precondition(lambda self: len(self.cached) > 4)
    @rule(number=picks)
    def retire(self, number):
        del self.cached[self.pick(self.cached, number)]
        self.release()

    @rule(number=picks, which=picks, label=classes, add=st.booleans())
    def train(self, number, which, label, add):
        name, key = self.pick(self.labels, number), self.pick(self.cached, which)
        old = self.labels[name].get(key, ()) if add else ()
        expected = self.labels[name] | {key: tuple(sorted({*old, label}))}
        self.made(self.db.train(name, {key: label}, add=add), expected)

    @rule(number=picks, seed=st.integers(0, 2), label=classes)
    def train_own(self, number, seed, label):
        name = self.pick(self.labels, number)
        base = self.db.train(name, {"gene1": label}, sequences={"gene1": protein(seed)})
        self.made(base, self.labels[name] | {"gene1": (label,)})

    @rule(number=picks, which=picks)
    def untrain(self, number, which):
        name = self.pick(self.labels, number)
        if len(self.labels[name]) > 2:
            key = self.pick(self.labels[name], which)
            rest = {k: v for k, v in self.labels[name].items() if k != key}
            self.made(self.db.untrain(name, [key]), rest)

    @rule(number=picks)
    def refresh(self, number):
        name = self.pick(self.labels, number)
        self.made(self.db.refresh(name), self.labels[name])

    @rule(number=picks)
    def compact(self, number):
        name = self.pick(self.labels, number)
        self.db.compact(name, textbook=True)
        self.made(self.db.base(name), self.labels[name])

    @rule(number=picks)
    def branch(self, number):
        source = self.pick(self.versions, number)
        self.branches += 1
        base = self.db.branch(source, f"branch{self.branches}")
        assert content(base) == self.versions[source]
        self.made(base, labels_of(base))

    @rule(number=picks)
    def revert(self, number):
        target = self.pick(self.versions, number)
        base = self.db.revert(target)
        assert content(base) == self.versions[target]
        self.made(base, labels_of(base))

    @rule(number=picks, method=st.sampled_from(["funclass", "weighted"]))
    def classify(self, number, method):
        version = self.pick(self.versions, number)
        run = self.db.base(version).classify(QUERIES, method=method)
        self.runs[run.number] = version, list(run.outcomes()), list(run.explanations())

    @precondition(lambda self: len(self.labels) > 1)
    @rule(number=picks)
    def delete_base(self, number):
        name = self.pick(self.labels, number)
        self.db.delete_base(name)
        del self.labels[name]
        self.versions = {k: v for k, v in self.versions.items() if not k.startswith(f"{name}@")}

    @precondition(lambda self: len(self.runs) > 1)
    @rule(number=picks)
    def delete_run(self, number):
        self.db.delete_run(run := self.pick(self.runs, number))
        del self.runs[run]

    @rule()
    def gc(self):
        self.db.gc()

    @invariant()
    def old_versions_keep_their_content(self):
        for version, held in self.versions.items():
            assert content(self.db.base(version)) == held


TestCurator = Curator.TestCase
TestCurator.settings = settings(max_examples=8, stateful_step_count=25)
