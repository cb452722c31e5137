"""Libraries of profiles, in each form and with each kind of threshold."""

import gzip
import io
import shutil
import subprocess

import pyhmmer
import pytest
from Bio import SeqIO
from hypothesis import given
from hypothesis import strategies as st
from support import QUERIES, protein, write
from uniprot_server import PFAM

from funclass_db.errors import InputError
from funclass_db.formats.domains.reader import given_domains
from funclass_db.profiles.library import Library
from funclass_db.profiles.scan import scan
from funclass_db.results import Domain, without_overlaps

SEQUENCES = {each.id: str(each.seq) for each in SeqIO.parse(QUERIES, "fasta")}
ENOLASE, KINASE = SEQUENCES["P37869"], SEQUENCES["P16304"]
TEXT = gzip.decompress(PFAM.read_bytes())
needs_hmmer = pytest.mark.skipif(not shutil.which("hmmscan"), reason="needs HMMER")


def found(location, *sequences, threads=1):
    library = Library.open(location)
    return scan(library.models, library.signatures, sequences, threads)


def signatures(location, *sequences):
    return [[each.signature for each in domains] for domains in found(location, *sequences)]


def renamed(path, name, gathering=None, trusted=None):
    """The N-terminal domain of enolase, as another library would have it."""
    [model] = (each for each in pyhmmer.plan7.HMMFile(io.BytesIO(TEXT)) if each.name == "Enolase_N")
    model.name, model.accession, model.cutoffs.noise = name, None, None
    model.cutoffs.gathering, model.cutoffs.trusted = gathering, trusted
    with path.open("wb") as file:
        model.write(file)
    return path


def test_a_rival_goes_and_a_nested_domain_stays():
    enolase, kinase, neither = found(PFAM, ENOLASE, KINASE, protein(1))
    assert [each[:4] for each in enolase] == [(4, 134, "PF03952", "Enolase_N")]
    assert [each[:4] for each in kinase] == [
        (5, 190, "PF00406", "ADK"),
        (127, 162, "PF05191", "ADK_lid"),
    ]
    assert neither == ()
    library = Library.open(PFAM)
    assert scan(library.models, {"PF13207"}, [KINASE], 1)[0][0].name == "AAA_17"


def test_a_sequence_has_the_same_domains_in_any_company():
    together = found(PFAM, *SEQUENCES.values(), threads=2)
    assert together == [found(PFAM, each)[0] for each in SEQUENCES.values()]


def test_any_residues_can_be_scanned():
    odd = "M", "X" * 200, "ABCDEFGHIJKLMNOPQRSTUVWXYZ*" * 3, ENOLASE.replace("C", "U")
    assert [len(each) for each in found(PFAM, *odd)] == [0, 0, 0, 1]


def test_every_form_of_a_library_is_the_same_library(tmp_path):
    (tmp_path / "plain").write_bytes(TEXT)
    (tmp_path / "crlf.hmm").write_bytes(TEXT.replace(b"\n", b"\r\n"))
    pyhmmer.hmmpress(pyhmmer.plan7.HMMFile(tmp_path / "plain"), tmp_path / "pressed")
    (tmp_path / "folder").mkdir()
    for number, text in enumerate(TEXT.split(b"//\n")[:-1]):
        (tmp_path / f"folder/{number}.hmm").write_bytes(text + b"//\n")
    write(tmp_path / "folder/all.hal", *(f"{number}.hmm" for number in range(5)))
    forms = "plain", "crlf.hmm", "pressed", "pressed.h3p", "folder", "folder/all.hal"
    assert {Library.open(tmp_path / each).digest for each in forms} == {Library.open(PFAM).digest}


def test_a_models_own_cut_offs_decide(tmp_path):
    for cutoffs, expected in [
        ({"gathering": (20, 20), "trusted": (900, 900)}, ["own"]),
        ({"gathering": (900, 20)}, []),
        ({"gathering": (20, 900)}, []),
        ({"trusted": (900, 900)}, []),
    ]:
        assert signatures(renamed(tmp_path / "lib", "own", **cutoffs), ENOLASE) == [expected]


def test_dbcan_asks_more_than_the_default(tmp_path):
    short, weak = ENOLASE[:46], "".join("A" if n % 2 else r for n, r in enumerate(ENOLASE[:66]))
    plain, dbcan = renamed(tmp_path / "a", "own"), renamed(tmp_path / "b", "GH5_46.hmm")
    [[of_short], [of_weak]] = found(plain, short, weak)
    assert of_short.evalue < 1e-15 < of_weak.evalue < 1e-5
    assert signatures(dbcan, ENOLASE, short, weak) == [["GH5_46"], [], []]


def test_kofam_goes_by_its_ko_list(tmp_path):
    (folder := tmp_path / "profiles").mkdir()
    renamed(folder / "K01689.hmm", "K01689")
    with pytest.raises(InputError, match="ko_list"):
        Library.open(folder)
    header = "knum", "threshold", "score_type", "profile_type", "definition"
    twice = ENOLASE[:140] * 2  # each copy has some 190 bits
    for threshold, kind, copies in [
        (300, "full", 2),
        (300, "domain", 0),
        (150, "domain", 2),
        ("-", "-", 0),
    ]:
        write(tmp_path / "ko_list", header, ["K01689", threshold, kind, "all", "enolase"])
        assert [each[2:4] for each in found(folder, twice)[0]] == [("K01689", "enolase")] * copies


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a HMMER 3 library"),
        (b">a\nMKV\n" * 50, "not a HMMER 3 library"),
        (TEXT[:-500], "cut off or damaged after profile 4"),
        (PFAM.read_bytes()[:-6], "cut off or damaged|not a HMMER"),
        (bytes(257) + b"ustar" + bytes(250), "archive; unpack it"),
    ],
    ids=range(5),
)
def test_other_files_are_refused(tmp_path, content, message):
    (tmp_path / "lib").write_bytes(content)
    with pytest.raises(InputError, match=message):
        Library.open(tmp_path / "lib")


@given(
    st.lists(st.tuples(st.integers(1, 80), st.integers(0, 60), st.sampled_from([0, 1e-9, 1e-5])))
)
def test_overlaps_are_resolved_whatever_the_order(spans):
    matches = [Domain(start, start + more, "x", "", evalue) for start, more, evalue in spans]
    kept = without_overlaps(matches)
    assert kept == without_overlaps(reversed(matches))
    for match in matches:
        own = match.region
        rivals = [k for k in kept if 2 * own.overlap(k.region) > min(own.length, k.region.length)]
        assert rivals == [match] or (
            match not in kept and min(k.evalue for k in rivals) <= match.evalue
        )


def table(path):
    with given_domains(path) as given:
        assert given.is_hmmer
        return sorted((name, *each[:4]) for name, domains in given.proteins for each in domains)


@needs_hmmer
def test_the_tables_of_hmmsearch_and_hmmscan_agree_with_the_scan(tmp_path):
    (library := tmp_path / "lib").write_bytes(TEXT)
    subprocess.check_output(["hmmpress", library])
    scanned = zip(SEQUENCES, found(PFAM, *SEQUENCES.values()), strict=True)
    expected = [(name, *each[:4]) for name, domains in scanned for each in domains]
    expected = sorted([*expected, ("P16304", 6, 128, "PF13207", "AAA_17")])  # the rival
    for program in ("hmmsearch", "hmmscan"):
        for options in (["--cut_ga"], []):
            out = tmp_path / "out"
            subprocess.check_output([program, *options, "--domtblout", out, library, QUERIES])
            assert table(out) == expected
            rows = [line for line in out.read_text().splitlines() if line[0] != "#"]
            assert len(rows) > len(expected) or options
            assert table(write(out, *rows)) == expected


ROW = "a - 200 b - 200 1e-30 99 0 1 1 1e-30 1e-30 99 0 1 90 3 95 1 99 0.9 -"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([ROW], "cannot tell the profiles from the proteins"),
        ([ROW, "# Program: phmmer"], "line 2: this is from phmmer"),
        ([ROW, ROW[:40]], "line 2: .* 23 columns"),
        ([ROW, ROW.replace("3 95", "95 3")], "line 2: expected lengths"),
        (["#      --- full sequence ---- --- best 1 domain ----"], "--tblout has no coordinates"),
    ],
)
def test_a_table_that_cannot_be_read_is_refused(tmp_path, lines, message):
    with pytest.raises(InputError, match=message):
        table(write(tmp_path / "out", *lines))
