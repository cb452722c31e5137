"""Bases out to files and in again: the paper's text form, and a database of their own."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TextIO

from .. import progress
from ..errors import InputError
from ..formats.files.source import rereadable
from ..formats.labels.base_text import TextInstance, read_base_text, write_base_text
from ..methods.funclass.neighbours import profile_of
from ..records import Entry, LabelRow, PathLike
from ..store import versions
from ..store.committing import Committed, Draft, commit
from ..store.connection import Store
from ..store.content import Content
from ..store.importing import BATCH, next_snapshot
from ..store.packing import Packed
from ..store.reference import Reference
from ..support.annotation_text import description, recognisable_words
from ..support.batching import batched
from ..support.files import file_names, is_sqlite, text_file, whole_file
from .history import refuse_existing
from .train import train
from .training_set import TrainingSet


def text_instances(content: Content) -> Iterator[TextInstance]:
    instances = content.instances()
    for done, batch in enumerate(batched(instances, BATCH)):
        progress.report("Exporting", done * BATCH, len(instances))
        for key, entry in content.entries(batch).items():
            reduced = description(entry.name, content.words)
            yield TextInstance(key, reduced, entry.function, entry.keywords, instances[key].classes)


def export_text(content: Content, output: PathLike | TextIO) -> None:
    with text_file(output, never=(content.store.path,)) as out:
        write_base_text(text_instances(content), out)


def export_database(content: Content, path: PathLike) -> None:
    """A file that classifies by itself: the instances' entries are its reference."""
    if Path(path).exists():  # it may be somebody's only database
        raise InputError("exists already; export to a new file", path)
    with whole_file(path) as draft, closing(Store(draft)) as target:
        public = [key for key, each in content.instances().items() if not each.private]
        with next_snapshot(target, str(content.version), "") as snapshot:
            for done, batch in enumerate(batched(public, BATCH)):
                progress.report("Exporting", done * BATCH, len(public))
                snapshot.add(Packed().add(content.entries(batch).values()))
            mapping = Reference(content.store).interpro2go()
            snapshot.set_interpro2go({(key, go) for key, terms in mapping.items() for go in terms})
        _copy(
            content,
            target,
            content.version.base,
            f"export of {content.version}",
            content.version.message,
        )


def import_base(
    store: Store, path: PathLike, name: str | None, which: str | None, message: str
) -> Committed:
    origin = f"import of {file_names(path)}"
    if not is_sqlite(path):
        if which is not None:
            raise InputError("is text, which holds one base; --base is for a database", path)
        with rereadable(path) as source:
            return _import_text(
                store, source, name or file_names(path).partition(".")[0], origin, message
            )
    with closing(Store(path, read_only=True)) as source_store:
        held = [each.base for each in versions.bases(source_store)]
        if which is None and len(held) != 1:
            raise InputError(
                f"holds {len(held)} bases ({', '.join(held)}); choose one with --base", path
            )
        content = Content(source_store, versions.find(source_store, which or held[0]))
        return _copy(content, store, name or content.version.base, origin, message)


def _copy(content: Content, target: Store, name: str, origin: str, message: str) -> Committed:
    def plan(head: Content | None, reference: Reference) -> Draft:
        refuse_existing(head)
        draft = Draft.after(content)
        draft.parent, draft.collection = None, ""
        members = content.members()
        cached = reference.revisions(members)
        shared = {k for k, there in cached.items() if there.digest == members[k].revision.digest}
        foreign = content.entries(members.keys() - shared)
        for key, member in members.items():
            revision = cached[key] if key in shared else draft.revision_of(foreign[key])
            draft.change(None, member._replace(revision=revision))
        return draft

    return commit(target, name, plan, origin, message)


def _import_text(store: Store, path: PathLike, name: str, origin: str, message: str) -> Committed:
    if head := versions.newest(store, name):
        refuse_existing(Content(store, head))
    lines = list(read_base_text(path))
    reference = Reference(store)
    cached = reference.entries({each.accession for _, each in lines})
    words = recognisable_words([*reference.names(), *(each.description for _, each in lines)])
    own, rows = {}, []
    for line, each in lines:
        key = each.accession
        known = cached.get(key, Entry(key))
        written = Entry(
            key,
            name=each.description,
            function=each.function,
            keywords=each.keywords,
            sequence=known.sequence,
        )
        # The cached entry says more, so it serves wherever it agrees with the line.
        if key not in cached or profile_of(known, words) != profile_of(written, words):
            own[key] = written
        rows += [LabelRow((key,), label, line) for label in each.classes or [""]]
    training_set = TrainingSet(rows, path, own=own, keep_indirect=True, words=words)
    return train(store, name, training_set, origin, message)
