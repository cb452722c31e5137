"""What every reader owes its caller: pipes, compression, limits, and nothing but InputError."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import tracemalloc
import zipfile
from contextlib import suppress

import formats_samples as samples
import pytest
from formats_samples import read_table, saved, workbook
from hypothesis import given, settings
from hypothesis import strategies as st
from uniprot_server import ENZCLASS, ENZYME, INTERPRO2GO

from funclass_db import limits, progress
from funclass_db.errors import InputError
from funclass_db.formats.domains.interpro2go import read_interpro2go
from funclass_db.formats.domains.interproscan import read_interproscan
from funclass_db.formats.entries.reader import read_entries, recognise
from funclass_db.formats.files.source import rereadable
from funclass_db.formats.files.tables import read_accessions
from funclass_db.formats.genes.reader import open_queries
from funclass_db.formats.hits.reader import read_hits
from funclass_db.formats.labels.reader import read_labels
from funclass_db.formats.schemes.reader import read_scheme
from funclass_db.formats.sequences.reader import read_sequences

FASTA = ">sp|P12345|KIN_TEST Kinase OS=X OX=1\nMKV\n>b\nMW\n"
DNA = ">gene\nATG" + "GCCAAA" * 10 + "TAA\n"
LABELS = 'Title\naccession,class\nP12345,"A, b > C"\nb1 b2,01.10\n'
READS = "@r x\nATGGCCAAA\n+\nIIIIIIIII\n@s\nTTTGGC\n+s\n@IIIII\n"


def read_queries(path):
    with open_queries(path, search=lambda frames: [()] * len(frames)) as queries:
        yield from queries.records


GOOD = {
    read_queries: [DNA, READS, FASTA, samples.GENBANK, samples.GFF],
    read_entries: [samples.FLAT, samples.XML, samples.JSON, samples.TABLE, FASTA],
    read_sequences: [FASTA, DNA, samples.GENBANK, samples.GFF],
    read_labels: [LABELS, "b1\tA\nb2\tB\nb3\n", samples.GAF, samples.GPAD],
    read_scheme: [
        samples.OBO,
        ENZCLASS + ENZYME,
        "id,parent,name\n1,,A\n1.1,1,B\n",
        "1 A\n1.1 B\n",
        "A > B\n",
    ],
    read_hits: [samples.HIT_ROWS, samples.BLAST_XML],
    read_interproscan: list(samples.SCANS.values()),
    read_interpro2go: [INTERPRO2GO],
    read_accessions: ["id,note\nP12345,x\n", "P12345 Q00001\n"],
    read_table: [LABELS],
}
every_reader = pytest.mark.parametrize("reader", GOOD, ids=lambda reader: reader.__name__)


def piped(content):
    """The reading end of a pipe that holds the content."""
    reading, writing = os.pipe()
    os.write(writing, content)
    os.close(writing)
    return os.fdopen(reading)


@every_reader
@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_content_decides_whatever_the_name_or_the_way_in(tmp_path, monkeypatch, reader, compress):
    for text in GOOD[reader]:
        expected, content = list(reader(saved(tmp_path, text))), compress(text.encode())
        assert expected
        assert list(reader(saved(tmp_path, content, "misnamed.xlsx.bz2"))) == expected
        with piped(content) as pipe:
            monkeypatch.setattr(sys, "stdin", pipe)
            assert list(reader("-")) == expected
        with piped(content) as pipe:
            assert list(reader(f"/dev/fd/{pipe.fileno()}")) == expected


def test_a_pipe_can_be_recognised_and_then_read(monkeypatch):
    with piped((samples.FLAT + "junk\n").encode()) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        with rereadable("-") as path:
            assert recognise(path) == "entries"
            line = samples.FLAT.count("\n") + 1
            with pytest.raises(InputError, match=f"^standard input, line {line}: "):
                list(read_entries(path))


@every_reader
def test_what_is_no_text_file_is_named(tmp_path, reader):
    cases = {
        tmp_path / "absent": "no such file",
        tmp_path: "folder",
        saved(tmp_path, "", "empty"): "empty",
        saved(tmp_path, gzip.compress(b" \n\n"), "blank"): "empty",
        saved(tmp_path, bytes(range(256)), "binary"): "not UTF-8",
        saved(tmp_path, GOOD[reader][0].encode("utf-16"), "wide"): "not UTF-8",
        saved(tmp_path, lzma.compress(GOOD[reader][0].encode())[:-9], "cut"): "cut off",
    }
    for path, cause in cases.items():
        with pytest.raises(InputError, match=cause) as raised:
            list(reader(path))
        assert str(raised.value).startswith(str(path))


def test_another_encoding_is_refused_at_its_line(tmp_path):
    with pytest.raises(InputError, match=r"line 60001: .*save it as UTF-8"):
        list(read_table(saved(tmp_path, ("P12345\tA\n" * 60_000 + "P1\tCafé\n").encode("latin-1"))))


def test_progress_is_by_bytes_of_the_file():
    reports = []
    with progress.listening(lambda *report: reports.append(report)):
        list(read_entries(samples.SWISSPROT))
    size = samples.SWISSPROT.stat().st_size
    assert reports == sorted(reports)
    assert reports[-1] == ("Reading swissprot_sample.dat.gz", size, size)


@pytest.mark.parametrize(
    ("reader", "start", "filler", "message"),
    [
        (read_labels, "P12345\t", "A", "line is over"),
        (read_labels, 'P12345,"', "a" * 99 + '\n","', "not closed"),
        (read_labels, "", "\n", "empty"),
        (read_sequences, ">chromosome\n", "ACGT\n", "genes must be called first"),
        (read_entries, "ID   X 1 AA.\n", "CC   x\n", "record is over"),
        (read_entries, "<uniprot><entry>", "<a>", "nested over"),
        (read_entries, "<uniprot><entry><a b='", "c", "record is over"),
        (read_entries, '{"results": [{"a": "', "b", "or over"),
        (read_entries, '[{"a": ', "[", "nested too deeply"),
        (read_scheme, "[Term]\n", "name: x\n", "record is over"),
    ],
)
def test_endless_input_is_refused_in_bounded_memory(tmp_path, reader, start, filler, message):
    megabyte = gzip.compress(filler.encode() * (1_000_000 // len(filler)))
    path = saved(tmp_path, gzip.compress(start.encode()) + megabyte * 4000)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            list(reader(path))
        assert tracemalloc.get_traced_memory()[1] < 5 * limits.MAX_RECORD_SIZE
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("entity", ['"ha"', 'SYSTEM "neighbour.txt"'])
def test_xml_entities_are_refused(tmp_path, entity):
    text = f"<!DOCTYPE uniprot [<!ENTITY a {entity}>]><uniprot><entry>&a;</entry></uniprot>"
    with pytest.raises(InputError, match="declares entities"):
        list(read_entries(saved(tmp_path, text)))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"</sheetData>", b" " * 20_000_000 + b"</sheetData>", "unpacks to too much"),
        (b'<row r="2"', b'<row r="2000000000"', "too many rows"),
        (b"</sheetData>", b"", "not a whole xlsx"),
    ],
    ids=["bomb", "far row", "damaged"],
)
def test_outsize_workbooks_are_refused(tmp_path, old, new, message):
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(workbook(tmp_path, [["a"], ["b"]])) as good,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as bad,
    ):
        for name in good.namelist():
            bad.writestr(name, good.read(name).replace(old, new))
    with pytest.raises(InputError, match=message):
        list(read_table(saved(tmp_path, packed.getvalue())))


PIECES = [*'\n\t ,;"#!>|=-.:/[]{}<*0²é', "", "\n//\n", "null", "9" * 5000, "\\ud800", "\x1c"]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 40), st.sampled_from(PIECES)), max_size=4
)


@every_reader
@settings(max_examples=120)
@given(data=st.data(), edits=EDITS)
def test_damaged_files_raise_only_input_errors(tmp_path_factory, reader, data, edits):
    text = data.draw(st.sampled_from(GOOD[reader]))
    for place, removed, piece in edits:
        at = int(place * len(text))
        text = text[:at] + piece + text[at + removed :]
    path = saved(tmp_path_factory.getbasetemp(), text)
    with suppress(InputError):
        recognise(path)
    try:
        list(reader(path))
    except InputError as error:
        assert error.path == str(path)
        assert (error.line or 0) <= text.count("\n") + 1


def test_the_manual_states_every_limit_on_input():
    manual = (samples.FIXTURES.parent / "docs" / "inputs.md").read_text(encoding="utf-8")
    stated = manual.partition("## Limits")[2].replace(";", " ").split()
    values = {
        name: value for name, value in vars(limits).items() if re.match("MAX_(?!REPORT)", name)
    }
    assert [name for name, value in values.items() if f"{value:,}" not in stated] == []
