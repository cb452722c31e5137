"""One version of a base."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO, Unpack

from .errors import InputError
from .records import Cutoff, Hit, Instance, PathLike
from .results import ClassCount, count_classes
from .run import Run
from .scheme import Scheme
from .settings import Choices, Reading
from .store import versions
from .store.committing import LeftOut
from .store.connection import Store
from .store.content import Content
from .store.reference import Reference
from .store.senders import warn_of_other_reference
from .training.differences import Difference, Summary, differences
from .training.labels import Label, labels_in

if TYPE_CHECKING:
    from .classify.samples import Accessions, Samples, Sequences
    from .training.events import Event


class Base:
    """One version. It never changes: training, through the database, gives another `Base`.

    The attribute `info` has its counts, origin and content hash. `summary` says what the call that
    returned it changed, and is None from `Database.base`.
    """

    def __init__(
        self,
        store: Store,
        info: versions.VersionInfo,
        summary: Summary | None = None,
        *,
        unversioned: bool = False,
    ) -> None:
        self._unversioned = unversioned
        self._store, self._content = store, Content(store, info)
        self.info = info
        self.summary = summary
        """What the call that returned this object changed; None from `Database.base`."""

    def __str__(self) -> str:
        return str(self.info)

    def __repr__(self) -> str:
        return f"<Base {self}, {self.info.instances} instances>"

    def _repr_html_(self) -> str:
        from .training.notebook import base_html

        return base_html(self.info, self.class_counts())

    @property
    def name(self) -> str:
        """The base's name, without the version."""
        return self.info.base

    @property
    def version(self) -> int:
        """Its number, from 1."""
        return self.info.number

    @property
    def scheme(self) -> Scheme:
        """The classes and their parents."""
        return self._content.scheme

    @property
    def words(self) -> frozenset[str]:
        """The recognised words that this version pins."""
        return self._content.words

    @property
    def cutoffs(self) -> dict[str, Cutoff]:
        """The least identity and coverage, by class id. The empty id stands for the whole base."""
        return dict(self._content.cutoffs)

    def instances(self) -> list[Instance]:
        """Every instance with its classes, by accession."""
        return list(self._content.instances().values())

    def labels(self) -> Iterator[Label]:
        """Each class of each instance, by accession, with its region and note."""
        return labels_in(self._content)

    def class_counts(self) -> list[ClassCount]:
        """The classes in use, as a tree, with the instances in each."""
        return count_classes(self.scheme, self._content.label_counts())

    def left_out(self) -> list[LeftOut]:
        """The rows of labels that the training of this version could not use."""
        return [LeftOut(*row) for row in versions.left_out(self._store, self.info)]

    def diff(self, other: "Base") -> Iterator[Difference]:
        """The instances that differ in the `other` version, which may be of another base."""
        return differences(self._content.changes_to(other._content))

    def classify(
        self,
        sequences: "Samples | None" = None,
        *,
        hits: PathLike | None = None,
        accessions: "Accessions | None" = None,
        interpro: PathLike | None = None,
        contigs: PathLike | None = None,
        abundance: PathLike | None = None,
        sample: str | None = None,
        snapshot: int | None = None,
        fetch: bool = False,
        threads: int | None = None,
        resume: bool = False,
        side_file: PathLike | None = None,
        **settings: Unpack[Choices],
    ) -> Run:
        """Classify proteins, or those of any DNA, and store the run with its evidence.

        `sequences`: a file, SeqRecords, or a dict by name. Or many samples: a folder, a sample
            sheet, a list of these and of files, or a dict of name to `Path`.
        `hits`: another aligner's output, in place of the built-in search.
        `accessions`: a file or a list of cached entries, to classify from their own annotation.
        `interpro`: InterProScan's output for the queries, or HMMER's `--domtblout`.
        `contigs`: the FASTA file of a GFF3 that lacks its sequences.
        `abundance`: a table of the counts or coverage of genes or contigs, in one sample or many.
        `sample`: the name of the one sample, in place of its file's.
        `snapshot`: the number of an earlier state of the reference.
        `fetch`: download the entries that `hits` or `accessions` name and the cache lacks.
        `threads`: the cores to use; all by default.
        `resume`: go on with an interrupted run of the same queries and settings.
        `side_file`: store the run there. A read-only database gets one in the current folder.

        The `settings` are:

        `method`: "weighted" by default; `funclass classify --help` lists the others.
        `accuracy`: "high", "medium" or "low", to call at a confidence of 0.8, 0.5 or 0.2.
        `min_confidence`: call at this confidence instead.
        `min_identity`, `min_coverage`: call no class without a hit in it that has these shares
            of 1, in place of the base's cut-offs. The coverage is of the instance.
        `taxon`: one that the queries belong to; classes foreign to it are ruled out. By default it
            is read from the file or inferred from the hits; "none" rules nothing out.
        `dna`: "genome", "metagenome", "transcripts" or "genes". By default it is inferred.
        `genetic_code`: its number at NCBI. By default it is inferred, as 11 or 4.
        `ignore_same`: drop hits and instances with the query's accession or exact sequence.
        `sensitive`: search harder for remote homologues.
        `profiles`: find the domains of queries and instances with this library of HMMER profiles:
            a file, or "pfam" for the one that `Database.fetch` got.
        `feature_selection`: for svm, smo and adaboost, select among the InterPro ids.
        `weighted_interpro`: for the same methods, weigh the ids by their correlation with the
            class.
        `min_proteins`: for the same methods, the smallest class to learn.
        """
        from .classify.pipeline import Execution, classify
        from .classify.samples import inputs_of

        if fetch and snapshot is not None:
            raise InputError("--fetch adds to the newest snapshot, so it cannot go with --snapshot")
        if snapshot is None:
            warn_of_other_reference(self._content)
        inputs = inputs_of(
            sequences,
            hits=hits,
            accessions=accessions,
            interpro=interpro,
            contigs=contigs,
            abundance=abundance,
            name=sample,
        )
        how = Execution(threads, resume, side_file, self._unversioned)
        download = None
        if fetch:
            from .reference.fetching import fetch_missing  # slow to load

            download = partial(fetch_missing, self._store)
        store, info = classify(self._content, inputs, settings, how, snapshot, download)
        read = [self._store.path, *inputs.paths, settings.get("profiles")]
        return Run(self._store.close_with_this(store), info, filter(None, read))

    def split(
        self,
        files: "PathLike | Iterable[PathLike]",
        folder: PathLike,
        size: int = 100_000,
        *,
        snapshot: int | None = None,
        sensitive: bool = False,
        **reading: Unpack[Reading],
    ) -> list[Path]:
        """`funclass_db.split`, with this version's search to choose the frames of transcripts.

        `files`, `folder`, `size`, `reading`: as for `funclass_db.split`.
        `snapshot`, `sensitive`: as they will be given to `classify`.
        """
        from .classify.shards import split_fasta
        from .evidence.base_view import BaseView

        reference, threads = Reference(self._store, snapshot), reading.get("threads")
        view = BaseView(self._content, reference, sensitive=sensitive, threads=threads)
        return split_fasta(files, folder, size, view.search, **reading)

    def export(self, output: PathLike | TextIO, format: str | None = None) -> None:
        """Write this version to `output`, a file or a stream.

        `format`: "db", a database with the log, the tags and all that predictions depend on;
            "small", the same with only the instances as its reference; the paper's "text"; or
            "fasta", which trains again. By default a stream or a .txt, .tsv, .tab or .csv file gets
            text, a .faa, .fa, .fasta or .pep file FASTA, and any other a database.
        """
        from .training.exporting import export_base

        export_base(self._content, output, format)

    def search(
        self, sequences: "Sequences", *, sensitive: bool = False, threads: int | None = None
    ) -> Iterator[tuple[str, tuple[Hit, ...]]]:
        """Each query's name and its hits among the instances, best first. Nothing is stored.

        `sequences`, `sensitive`, `threads`: as for `Database.search`.
        """
        from .classify.search_only import search_instances

        return search_instances(self._content, sequences, sensitive, threads)

    def history(self, *, protein: str | None = None, class_id: str | None = None) -> list["Event"]:
        """Who changed one thing, when and why, up to this version; the newest first.

        `protein`: an accession, or another name that fits one entry.
        `class_id`: a class: its edits, and the labels in it or below it. With `protein`, only
            that protein's.
        """
        from .training.events import events

        return events(self._content, protein, class_id)
