"""A base out to a file, whole or in a smaller form that says what it lacks."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TextIO

from .. import progress
from ..errors import InputError
from ..formats.labels.base_text import TextInstance, write_base_text
from ..formats.output.tables import one_line
from ..progress import log
from ..records import Entry, Instance, PathLike
from ..store import runs
from ..store.connection import Store
from ..store.content import Content
from ..store.copying.history import HistoryCopy
from ..store.copying.reference import copy_snapshots
from ..store.importing import BATCH, SnapshotDraft, next_snapshot
from ..store.packing import Packed
from ..store.reference import Reference
from ..store.senders import SenderReference
from ..store.signatures import interpro_of
from ..support.annotation_text import description
from ..support.batching import batched
from ..support.files import as_path, text_file, whole_file
from .differences import listed

TEXT_LACKS = "sequences, class names, regions, notes, cut-offs, the reference and the log"
_BY_ENDING = {
    **dict.fromkeys((".txt", ".tsv", ".tab", ".csv"), "text"),
    **dict.fromkeys((".faa", ".fa", ".fasta", ".pep"), "fasta"),
}
_FASTA_WIDTH = 60
_CLASS_MARK = " [class="


def export_base(content: Content, output: PathLike | TextIO, format: str | None) -> None:
    path = as_path(output)
    if not format:
        is_file = path and (Path(path).is_file() or not Path(path).exists())
        format = _BY_ENDING.get(Path(path).suffix.lower(), "db") if path and is_file else "text"
    if format in ("db", "small") and path:
        _export_database(content, path, whole=format == "db")
    elif format in ("text", "fasta"):
        with text_file(output, never=(content.store.path,)) as out:
            (_export_text if format == "text" else _export_fasta)(content, out)
    else:
        raise InputError("a base goes out as `text` or `fasta`, or into a file as `db` or `small`")


def _export_database(content: Content, path: PathLike, *, whole: bool) -> None:
    if Path(path).exists():  # it may be somebody's only database
        raise InputError("exists already; export to a new file", path)
    store, reference = content.store, Reference(content.store)
    made = [
        each
        for each in runs.runs_of(store, content.version.base)
        if each.finished and each.version <= content.version.number
    ]
    with whole_file(path) as draft, closing(Store(draft)) as target:
        if whole:
            copy_snapshots(store, target, {reference.number, *(each.snapshot for each in made)})
        else:
            public = [key for key, each in content.instances().items() if not each.private]
            with next_snapshot(target, f"the instances of {content.version}", "") as snapshot:
                for done, batch in enumerate(batched(public, BATCH)):
                    progress.report("Exporting", done * BATCH, len(public))
                    snapshot.add(Packed().add(content.entries(batch).values()))
                copy_mappings(reference, snapshot)
        copy = HistoryCopy(content, target, content.version.base)
        copy.write(copy.later_versions() or (), SenderReference.of(reference), "")
        is_same = Reference(target).digest == reference.digest
    if libraries := {Path(each.settings.profiles).name for each in made} - {""}:
        log.info("Profiles are not exported; runs used these, by --profiles %s", listed(libraries))
    if not is_same:
        log.warning(
            "%s lacks the reference: of its %s entries it has only the instances, so its calls may"
            " differ from yours. The default form has them all",
            path,
            f"{reference.info.entries:,}",
        )


def copy_mappings(reference: Reference, snapshot: SnapshotDraft) -> None:
    mapping = reference.interpro2go()
    snapshot.set_interpro2go({(key, go) for key, terms in mapping.items() for go in terms})
    signatures = interpro_of(reference.store, reference.number)
    snapshot.set_signatures({(interpro, each) for each, interpro in signatures.items()})


def _with_entries(content: Content) -> Iterator[tuple[Instance, Entry]]:
    instances = content.instances()
    for done, batch in enumerate(batched(instances, BATCH)):
        progress.report("Exporting", done * BATCH, len(instances))
        yield from ((instances[key], entry) for key, entry in content.entries(batch).items())


def _export_text(content: Content, out: TextIO) -> None:
    lines = (
        TextInstance(key, description(e.name, content.words), e.function, e.keywords, classes)
        for (key, classes, _, _), e in _with_entries(content)
    )
    write_base_text(lines, out)
    log.warning("The text form lacks %s. A .db file has them all", TEXT_LACKS)


def _export_fasta(content: Content, out: TextIO) -> None:
    """`>ID name [class=A] [class=B]`, where a negative's one class is empty."""
    without = []
    for instance, entry in _with_entries(content):
        if not (sequence := entry.sequence):
            without.append(instance.accession)
            continue
        name = f" {entry.name}".replace(_CLASS_MARK, " [class ").rstrip()
        classes = "".join(f"{_CLASS_MARK}{each}]" for each in instance.classes or [""])
        out.write(one_line(f">{'_'.join(instance.accession.split())}{name}{classes}") + "\n")
        starts = range(0, len(sequence), _FASTA_WIDTH)
        out.writelines(f"{sequence[start : start + _FASTA_WIDTH]}\n" for start in starts)
    if without:
        log.warning("Instances that have no sequence are left out %s", listed(without))
    log.info(
        "FASTA has the sequences, their names and their classes' ids. It lacks annotation, class"
        " names, regions, notes, cut-offs, the reference and the log"
    )
