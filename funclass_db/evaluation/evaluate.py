"""Methods and versions measured on held-out proteins, and the results stored."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, Unpack

from ..classify.domain_sources import opened
from ..errors import InputError
from ..evidence.base_view import BaseView
from ..evidence.domain_vocabulary import DomainSources
from ..formats.schemes.class_resolver import find_class
from ..progress import log
from ..records import Hit, Instance
from ..search.paging import past_close_hits
from ..store import evaluations
from ..store.connection import Store
from ..store.content import Content
from ..store.reference import Reference
from ..support.draws import shuffled
from . import results, splits
from .inconsistency import inconsistencies
from .measures import information_accretion
from .options import EvaluationOptions as EvaluationOptions
from .options import Plan, listed
from .results import Evaluation, Row, Tables
from .separate_set import proteins_to_test
from .splits import Fold
from .tables import Metrics, comparison
from .trials import QUERY_KINDS, Trial, own_proteins, search_all

DEFAULT_MAX_IDENTITY = 0.3


class _Version(NamedTuple):
    name: str
    view: BaseView
    instances: Mapping[str, Instance]


class _Design(NamedTuple):
    split: str
    folds: list[Fold]
    available: int
    trials: list[Trial]
    """One for each version."""


def evaluate(contents: Sequence[Content], **options: Unpack[EvaluationOptions]) -> Evaluation:
    plan = Plan(**options)
    if not contents:
        raise InputError("name at least one base to evaluate")
    store, reference = contents[0].store, Reference(contents[0].store)
    distinct = {each.version.id: each for each in contents}.values()
    settings, library = opened(plan.shared_settings, store)
    domains = DomainSources(library, interproscan=plan.kind != "sequence")
    versions = [_version(each, reference, domains, plan) for each in distinct]
    how, found = (_twelve_way if plan.twelve_way else _side_by_side)(versions, plan)

    names = ", ".join(each.name for each in versions)
    setup = {"versions": names, **how, "snapshot": reference.number, "seed": plan.seed}
    switches = ("shuffle", "sensitive", "feature_selection", "weighted_interpro")
    setup.update((name.replace("_", " "), "on") for name in switches if getattr(plan, name))
    if library:
        setup["profiles"] = f"{Path(settings.profiles).name} ({library.digest})"
    rows = [{"setting": name, "value": str(value)} for name, value in setup.items()]
    tables = {title: each for title, each in {results.SETUP: rows, **found}.items() if each}
    what = "twelve-way error" if plan.twelve_way else ", ".join(plan.methods)
    title = f"{names}: {what}; {how['split']}; from {how['query']}" + "; shuffled" * plan.shuffle
    if store.read_only:
        log.info("The database is read-only, so the results are not stored")
        return Evaluation(None, title, tables)
    stored = {"title": title, "tables": tables}
    number = evaluations.save_evaluation(store, contents[0].version.id, title, stored)
    return Evaluation(number, title, tables)


def stored_evaluation(store: Store, number: int) -> Evaluation:
    return Evaluation(number, **evaluations.load_evaluation(store, number))


def _version(
    content: Content, reference: Reference, domains: DomainSources, plan: Plan
) -> _Version:
    if content.version.instances == content.version.negatives:
        raise InputError(f"{content.version} has no instance with a class")
    view = BaseView(
        content, reference, sensitive=plan.sensitive, threads=plan.threads, domains=domains
    )
    instances = view.instances()
    if plan.shuffle:
        dealt = zip(instances.items(), shuffled(instances, f"shuffle {plan.seed}"), strict=True)
        instances = {key: each._replace(classes=instances[to].classes) for (key, each), to in dealt}
        view = view.overriding(instances.values())
    return _Version(str(content.version), view, instances)


def _twelve_way(versions: list[_Version], plan: Plan) -> tuple[Row, Tables]:
    from .twelve_way import Study  # loads scikit-learn

    if versions[1:]:
        raise InputError("the twelve-way table is for one version at a time")
    view = versions[0].view
    terms = listed(find_class(view.scheme, each) for each in plan.terms)
    study = Study(view, terms, plan.min_proteins, plan.folds, plan.seed)
    rows = [r for name in plan.methods for r in study.other_method(plan.settings(name), plan.kind)]
    place = {term: number for number, term in enumerate(study.terms)}
    how = {"split": f"{plan.folds} balanced folds", "query": QUERY_KINDS["domains"]}
    if plan.methods:
        how[f"query of {', '.join(plan.methods)}"] = QUERY_KINDS[plan.kind]
    rows = sorted(study.learners() + rows, key=lambda row: place[row["term"]])
    return how, {results.TWELVE_WAY: rows}


def _side_by_side(versions: list[_Version], plan: Plan) -> tuple[Row, Tables]:
    design = _design(versions, plan)
    tested = [each for fold in design.folds for each in fold.tested]
    how = _described(design, tested, plan)
    tables: Tables = defaultdict(list, {results.SUMMARY: [], results.COMPARISON: []})
    doubts: Tables = defaultdict(list)
    all_metrics: dict[str, Metrics] = {}
    for (name, view, instances), trial in zip(versions, design.trials, strict=True):
        proteins = [trial.proteins[each] for each in tested]
        hits = search_all(view, (each.entry for each in proteins))
        if plan.kind == "sequence":
            view.domains.scan(each.entry.sequence for each in proteins)
        labellings = Counter(each.classes for each in instances.values())
        information = information_accretion(labellings, trial.scheme)
        for method in plan.methods:
            candidate = f"{name} {method}"
            answers = trial.answers(design.folds, plan.settings(method), candidate)
            metrics = all_metrics[candidate] = Metrics(answers, trial.scheme, plan.roots, plan.seed)
            _extend(tables, metrics.tables(plan.accuracy, information), candidate=candidate)
        if plan.test is None and not plan.shuffle:
            _extend(doubts, inconsistencies(view, proteins, hits), version=name)
    (against, first), *others = all_metrics.items()
    for candidate, metrics in others:
        gains = {results.COMPARISON: list(comparison(metrics, first))}
        _extend(tables, gains, candidate=candidate, against=against)
    return how, {**tables, **doubts}


def _extend(tables: Tables, more: Tables, **whose: str) -> None:
    for title, rows in more.items():
        tables[title] += [{**whose, **row} for row in rows]


def _design(versions: list[_Version], plan: Plan) -> _Design:
    if plan.test is not None:
        trials = []
        for _, view, _ in versions:
            proteins, scheme = proteins_to_test(view, plan.test, plan.sequences, plan.interpro)
            trials.append(Trial(view, proteins, plan.kind, scheme))
        drawn = _common([each.proteins for each in trials], plan.seed)
        everyone = frozenset[str]().union(*(each.proteins for each in trials))
        return _Design(
            "a separate test set", [Fold(drawn[: plan.sample], everyone)], len(drawn), trials
        )
    drawn = _common([each.instances for each in versions], plan.seed)
    split, folds = _folds(versions, drawn, plan)
    tested = [each for fold in folds for each in fold.tested]
    trials = [
        Trial(view, own_proteins(view, tested), plan.kind, view.scheme) for _, view, _ in versions
    ]
    return _Design(split, folds, len(drawn), trials)


def _common(proteins: Sequence[Iterable[str]], seed: int) -> list[str]:
    """Only the same proteins can be compared. They come in seeded order."""
    if not (common := set(proteins[0]).intersection(*proteins[1:])):
        raise InputError("these versions have no protein in common; compare them with --test")
    return splits.draw(common, seed)


def _folds(versions: list[_Version], drawn: list[str], plan: Plan) -> tuple[str, list[Fold]]:
    first = versions[0].view
    if plan.split == "leave-one-out":
        return "leave-one-out", splits.leave_one_out(drawn, plan.sample)
    if plan.split == "organism":
        apart = splits.organisms_apart(first, drawn, plan.organism, plan.folds, plan.sample)
        return f"leaving out {', '.join(apart)}", list(apart.values())
    if plan.split == "homologues":
        identity = DEFAULT_MAX_IDENTITY if plan.max_identity is None else plan.max_identity
        hits = _all_close_hits(versions, drawn[: plan.sample], identity, plan)
        folds = splits.homologues_together(hits, plan.folds, identity)
        return f"{len(folds)} folds, homologues above {identity:.0%} identity together", folds
    if plan.split in ("classes", "outsiders"):
        instances = {key: each for v in reversed(versions) for key, each in v.instances.items()}
        if not all(c in first.scheme for each in instances.values() for c in each.classes):
            raise InputError("classes can be held out only of versions that share them")
        mixed = plan.split == "outsiders"
        folds = splits.classes_apart(
            drawn, instances, first.scheme, plan.folds, plan.seed, plan.sample, mixed=mixed
        )
        what = "half the proteins as outsiders" if mixed else "whole classes held out"
        return f"{plan.folds} folds, {what}", folds
    everyone = set[str]().union(*(each.instances for each in versions))
    return f"{plan.folds} folds", splits.k_fold(drawn, everyone, plan.folds, plan.seed, plan.sample)


def _all_close_hits(
    versions: list[_Version], tested: list[str], identity: float, plan: Plan
) -> dict[str, tuple[Hit, ...]]:
    """Holding out a crowded list's close hits would leave none, so the trials get longer lists."""
    first = versions[0].view
    pinned = first.instance_entries(tested)
    entries = [pinned[each] for each in tested]
    search_all(first, entries)
    sequences = [each.sequence for each in entries]
    usual = {
        s: found.hits for s, found in zip(sequences, first.hit_search.find(sequences), strict=True)
    }
    close = partial(splits.close, max_identity=identity)
    longer = past_close_hits(first.reference.targets, usual, close, plan.sensitive, plan.threads)
    for each in versions:
        each.view.hit_search.substitute(longer)
    return search_all(first, entries)


def _described(design: _Design, tested: list[str], plan: Plan) -> Row:
    """The set-up in words. A test that could show nothing is refused."""
    proteins = [design.trials[0].proteins[each] for each in tested]
    if not any(each.classes for each in proteins):
        raise InputError("none of the proteins to test has a class")
    if plan.kind == "sequence" and not any(each.entry.sequence for each in proteins):
        raise InputError("none of the proteins to test has a sequence; try --query entry")
    if plan.kind in ("interpro", "domains") and not any(each.entry.interpro for each in proteins):
        raise InputError("none of the proteins to test has an InterPro id; try --query sequence")
    is_scanned = plan.kind == "sequence" and plan.shared_settings.profiles
    count = f"{len(tested):,} of {design.available:,} proteins"
    if len(tested) == plan.sample < design.available:
        count = f"a seeded sample of {count}"
        log.info("Testing %s; --sample sets its size", count)
    return {
        "split": design.split,
        "query": "the sequence, scanned with profiles" if is_scanned else QUERY_KINDS[plan.kind],
        "tested": count,
        "negatives": sum(not each.classes for each in proteins),
        "accuracy": plan.accuracy,
    }
