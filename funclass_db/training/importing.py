"""A base in from a file: a colleague's database, or the paper's text form."""

import shlex
from contextlib import closing

from .. import progress
from ..errors import InputError
from ..formats.files.source import rereadable
from ..formats.labels.base_text import read_base_text
from ..methods.funclass.neighbours import profile_of
from ..progress import log
from ..records import Entry, LabelRow, PathLike
from ..store import snapshots, versions
from ..store.committing import Committed, Draft
from ..store.connection import Store
from ..store.content import Change, Content
from ..store.copying.history import HistoryCopy
from ..store.importing import BATCH, next_snapshot
from ..store.packing import Packed
from ..store.reference import Reference
from ..store.senders import SenderReference, sender_reference, warn_of_other_reference
from ..support.annotation_text import recognisable_words
from ..support.batching import batched
from ..support.files import file_names, is_sqlite
from .exporting import TEXT_LACKS, copy_mappings
from .history import refuse_existing
from .train import train
from .training_set import TrainingSet

_SENT = "the reference in "
"""Starts the source of a snapshot that came with a base."""


def import_base(
    store: Store, path: PathLike, name: str | None, which: str | None, reference: bool, message: str
) -> Committed:
    if not is_sqlite(path):
        if which is not None or reference:
            option = "--reference" if reference else "--base"
            raise InputError(f"is text, which holds one base; {option} is for a database", path)
        origin, name = f"import of {file_names(path)}", name or file_names(path).partition(".")[0]
        with rereadable(path) as source:
            committed = _import_text(store, source, name, origin, message)
        log.warning(
            "%s is text, which lacks %s. Calls may differ from the sender's", path, TEXT_LACKS
        )
        return committed
    with closing(Store(path, read_only=True)) as sent:
        held = [each.base for each in versions.bases(sent)]
        if which is None and len(held) != 1:
            raise InputError(
                f"holds {len(held)} bases ({', '.join(held)}); choose one with --base", path
            )
        content = Content(sent, versions.find(sent, which or held[0]))
        return _import_database(
            store, content, path, name or content.version.base, reference, message
        )


def _import_database(
    store: Store, sent: Content, path: PathLike, name: str, take_reference: bool, message: str
) -> Committed:
    copy = HistoryCopy(sent, store, name)
    if (later := copy.later_versions()) is None:
        raise InputError(_why_not(copy, path, name))
    theirs = Reference(sent.store)
    sender = sender_reference(sent) or SenderReference.of(theirs)
    is_whole = sender.digest == theirs.digest
    if take_reference and not is_whole:
        raise InputError("lacks its sender's reference, so --reference cannot take it", path)
    is_wanted = take_reference or (is_whole and _follows(Reference(store), theirs))
    if is_wanted and Reference(store).digest != theirs.digest:
        _take_reference(store, theirs, _SENT + file_names(path))
        copy.notes.append(f"Took its reference too, of {theirs.info.entries:,} entries.")

    head = Content(store, copy.write(later, sender, message))
    advice = f"; `funclass --db {shlex.quote(str(path))} classify` gives those"
    advice += "" if is_wanted else ", and `import-base --reference` takes its entries"
    warn_of_other_reference(head, advice if is_whole else "")
    draft = Draft.after(head)
    draft.notes = copy.notes
    if copy.local:
        draft.changes = Content(store, copy.local).changes_to(head)
    else:
        draft.changes = [Change(key, None, each) for key, each in head.members().items()]
    return Committed(head.version, draft, is_new=bool(later))


def _why_not(copy: HistoryCopy, path: PathLike, name: str) -> str:
    other = f"{name}-theirs"
    commands = (
        shlex.join(["funclass", "import-base", str(path), "--as", other]),
        shlex.join(["funclass", "merge", name, other]),
    )
    if copy.is_related():
        return (
            f"{name} has versions that this copy lacks. To merge the two: {' && '.join(commands)}"
        )
    return f"there is a base '{name}' already, with another history; --as gives this one a name"


def _follows(ours: Reference, theirs: Reference) -> bool:
    """Whether ours is empty, or came with a base and is an earlier state of theirs."""
    earlier = {each.digest for each in snapshots.imported(theirs.store)}
    return not ours.number or (ours.info.source.startswith(_SENT) and ours.digest in earlier)


def _take_reference(store: Store, theirs: Reference, source: str) -> None:
    accessions = [key for page in theirs.pages("e.accession") for (key,) in page]
    with next_snapshot(store, source, theirs.info.release) as snapshot:
        for done, batch in enumerate(batched(accessions, BATCH)):
            progress.report("Importing the reference", done * BATCH, len(accessions))
            snapshot.add(Packed().add(theirs.entries(batch).values()))
        snapshot.retire_reviewed_except(set(accessions))
        copy_mappings(theirs, snapshot)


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
