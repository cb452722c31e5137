"""New versions made from old ones: branch, revert and refresh."""

from .. import progress
from ..errors import InputError
from ..records import Entry
from ..store import versions, words
from ..store.committing import Committed, Draft, commit, newest_of
from ..store.connection import Store
from ..store.content import Content, StoredInstance
from ..store.reference import Reference, Revision
from ..store.version_graph import VersionGraph
from ..support.batching import batched
from .annotation_labels import AnnotationFilter, rows_of
from .class_identity import EditedClassResolver
from .differences import listed
from .kept_edits import as_first_meant
from .labels import regions_on, with_both, with_record_of
from .scheme_choice import resolve_all


def refuse_existing(head: Content | None) -> None:
    if head:
        raise InputError(f"there is a base '{head.version.base}' already")


def branch(store: Store, source: str, name: str, message: str) -> Committed:
    def plan(head: Content | None, _: Reference) -> Draft:
        refuse_existing(head)
        return Draft.after(Content(store, start))

    start = versions.find(store, source)
    return commit(store, name, plan, f"branch from {start}", message)


def revert(store: Store, name: str, message: str) -> Committed:
    if "@" not in name:
        raise InputError(f"name the version to go back to, as in {name}@1")
    target = Content(store, versions.find(store, name))

    def plan(head: Content | None, _: Reference) -> Draft:
        head = newest_of(store, target.version.base, head)
        draft = Draft.after(head, like=target)
        draft.changes = head.changes_to(target)
        draft.links.reverted_to = target.version.uid
        graph, uid = VersionGraph(store), head.version.uid
        apart = graph.ancestors([uid]) ^ graph.ancestors([target.version.uid])
        draft.changes_what_is_merged = bool(apart.difference(graph.line(uid)))
        return draft

    return commit(store, target.version.base, plan, f"revert to {target.version}", message)


def refresh(store: Store, name: str, message: str) -> Committed:
    def plan(head: Content | None, reference: Reference) -> Draft:
        head = newest_of(store, name, head)
        draft = Draft.after(head)
        if draft.collection:
            draft.words = words.collection(store, draft.collection)
        else:
            draft.words = words.default_words(reference)
        progress.report("Comparing revisions", 0)
        members = head.members()
        public = [accession for accession, member in members.items() if not member.private]
        current = reference.revisions(public)
        absent = [accession for accession in public if accession not in current]
        heirs = {
            old: new[0]
            for old, new in reference.meanings(absent, genes=False).items()
            if not new[1:]
        }
        current |= reference.revisions(set(heirs.values()))
        after: dict[str, StoredInstance | None] = {
            key: _revised(draft, head, members[key], revision)
            for key, revision in current.items()
            if key in members and members[key].revision.digest != revision.digest
        }
        if draft.label_source:
            _follow_annotation(draft, head, reference, after)
        excluded = head.excluded(set(heirs.values()))
        for old, new in heirs.items():
            heir = _revised(draft, head, members[old], current[new])._replace(accession=new)
            if new in excluded and not heir.curated:
                after[old] = None
                continue
            after[old], after[new] = None, _joined(draft, heir, after.get(new) or members.get(new))
            draft.notes.append(f"{old} has become {new}")
        if retired := [accession for accession in absent if accession not in heirs]:
            draft.notes.append(f"Not in the reference, and kept as they were {listed(retired)}")
        for accession, member in after.items():
            draft.change(members.get(accession), member)
        return draft

    return commit(store, name, plan, "refresh", message)


def _revised(
    draft: Draft, head: Content, member: StoredInstance, revision: Revision
) -> StoredInstance:
    new = member._replace(revision=revision)
    return new._replace(regions=regions_on(head.store, draft, member, new))


def _joined(draft: Draft, one: StoredInstance, other: StoredInstance | None) -> StoredInstance:
    """Two entries have become one. A curator's labels come before those from annotation."""
    if other and one.curated == other.curated:
        one = with_both(one, other, draft.scheme)
    elif other and other.curated:
        one = other
    return with_record_of(one, other)


def _follow_annotation(
    draft: Draft, head: Content, reference: Reference, revised: dict[str, StoredInstance | None]
) -> None:
    """Labels that came from an entry follow its new revision; a curator's own stay."""
    resolver = EditedClassResolver(draft.scheme, closed=draft.closed_scheme)
    keep, respelled = AnnotationFilter(), as_first_meant(head) or str
    labels: dict[str, tuple[set[str], set[str]]] = {}

    def classes_of(entry: Entry) -> set[str]:
        rows = keep(rows_of(entry, draft.label_source))
        return resolve_all(resolver, [respelled(row.label) for row in rows])

    for batch in batched(revised, 20_000):
        old, new = head.entries(batch), reference.entries(batch)
        labels |= {key: (classes_of(old[key]), classes_of(new[key])) for key in batch}
    draft.scheme = scheme = resolver.scheme()
    for key, (was, now) in labels.items():
        member = revised[key]
        if (
            member
            and not member.curated
            and was != now
            and member.classes == scheme.most_specific(was)
        ):
            unknown = not now and scheme.notation == "ontology"
            revised[key] = (
                None if unknown else StoredInstance(key, member.revision, scheme.most_specific(now))
            )
