import gzip
from concurrent.futures import ThreadPoolExecutor

import pytest
from uniprot_server import SAMPLE, SWISSPROT, uniprot_server

from funclass_db import progress
from funclass_db.errors import FetchError
from funclass_db.formats.entries.reader import read_entries
from funclass_db.reference.remote import client, download, download_entries, download_query

ENTRIES = {entry.accession: entry for entry in read_entries(SAMPLE)}
GIVE_UP = [503] * client.ATTEMPTS


@pytest.fixture
def server(monkeypatch):
    with uniprot_server() as server:
        assert server.keys() >= client.ADDRESSES.keys()
        for name, value in server.items():
            monkeypatch.setenv(name, value)
        yield server


def fetched(result):
    return [entry for path in result.paths for entry in read_entries(path)]


def ranges(server):
    return [headers["Range"] for path, headers in server.requests if path.endswith(SWISSPROT)]


def interrupt_swissprot(server, folder):
    server.faults += [None, "cut", *GIVE_UP[1:]]
    with pytest.raises(FetchError, match=r"503.*tried 6 times"):
        download("swissprot", folder)
    assert not (folder / SWISSPROT).exists()
    server.requests.clear()


@pytest.mark.parametrize(
    ("resource", "names", "release"),
    [
        ("swissprot", [SWISSPROT], "2025_01"),
        ("go", ["go-basic.obo"], "2025-03-16"),
        ("ec", ["enzclass.txt", "enzyme.dat"], "05-Feb-2025"),
        ("interpro2go", ["interpro2go"], "2025-03-01"),
    ],
)
def test_each_resource_comes_whole_with_its_release(server, tmp_path, resource, names, release):
    server.faults += [429, 500, "cut", 502, 504]
    result = download(resource, tmp_path / "new")
    assert [path.read_bytes() for path in result.paths] == [server.files[name] for name in names]
    assert result.release == release
    assert not list(tmp_path.glob("new/*.part*"))


def test_cuts_are_resumed_for_as_long_as_bytes_arrive(server, tmp_path):
    server.faults += [None, *["cut"] * 10]
    reports = []
    with progress.listening(lambda *report: reports.append(report)):
        (path,) = download("swissprot", tmp_path).paths
    size = len(server.files[SWISSPROT])
    assert path.read_bytes() == server.files[SWISSPROT]
    assert ranges(server)[:2] == [None, f"bytes={size // 2}-"]
    assert reports[-1] == (f"Downloading {SWISSPROT}", size, size)


def test_a_later_call_resumes_and_a_third_needs_no_transfer(server, tmp_path):
    interrupt_swissprot(server, tmp_path)
    for _ in range(2):
        assert len(fetched(download("swissprot", tmp_path))) == 100
        assert ranges(server) == [f"bytes={len(server.files[SWISSPROT]) // 2}-"]


@pytest.mark.parametrize("heeds_if_range", [True, False])
@pytest.mark.parametrize("kept", [30, 90])
def test_two_releases_are_never_spliced(server, tmp_path, heeds_if_range, kept):
    server.has_metalink = False  # With no checksum to fall back on.
    interrupt_swissprot(server, tmp_path)
    server.heeds_if_range = heeds_if_range
    newer = gzip.compress("".join(list(server.entries().values())[-kept:]).encode(), 1)
    server.files[SWISSPROT] = newer
    assert download("swissprot", tmp_path).paths[0].read_bytes() == newer


def test_a_wrong_checksum_leaves_no_file(server, tmp_path):
    server.files["RELEASE.metalink"] = server.metalink()
    server.files[SWISSPROT] += b"\0"
    with pytest.raises(FetchError, match="MD5"):
        download("swissprot", tmp_path)
    assert not list(tmp_path.glob("uniprot*"))


def test_a_damaged_partial_file_is_fetched_again(server, tmp_path):
    interrupt_swissprot(server, tmp_path)
    (tmp_path / f"{SWISSPROT}.part").write_bytes(b"x" * 1000)
    assert len(fetched(download("swissprot", tmp_path))) == 100


def test_a_login_page_does_not_replace_a_good_file(server, tmp_path):
    (path,) = download("go", tmp_path).paths
    server.files["go-basic.obo"] = b"<html>Sign in to use this network</html>"
    with pytest.raises(FetchError, match=r"is not go-basic\.obo"):
        download("go", tmp_path)
    assert path.read_text().startswith("format-version")


def test_a_lasting_failure_is_not_retried_and_hides_passwords(server, tmp_path, monkeypatch):
    monkeypatch.setenv("FUNCLASS_INTERPRO_URL", server.url.replace("//", "//me:secret@") + "/files")
    del server.files["interpro2go"]
    with pytest.raises(FetchError, match="404") as raised:
        download("interpro2go", tmp_path)
    assert "secret" not in str(raised.value)
    assert len(server.requests) == 1


def test_waits_double(server, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(client.time, "sleep", waits.append)
    monkeypatch.delenv("FUNCLASS_RETRY_SECONDS")
    server.faults += GIVE_UP
    with pytest.raises(FetchError):
        download("go", tmp_path)
    assert waits == [1, 2, 4, 8, 16]


def test_bad_settings_are_one_message(server, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    with pytest.raises(FetchError, match="cannot download into"):
        download("go", tmp_path / "file")
    monkeypatch.setenv("FUNCLASS_GO_URL", "no address")
    with pytest.raises(FetchError, match="cannot fetch no address"):
        download("go", tmp_path)


def test_downloads_into_one_folder_take_turns(server, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(download, ["swissprot"] * 3, [tmp_path] * 3))
    assert [len(fetched(result)) for result in results] == [100] * 3
    assert ranges(server) == [None]


def test_accessions_are_paged_and_compared_with_those_asked_for(server, tmp_path):
    server.faults += [429, None, "cut"]
    result = download_entries([*ENTRIES, "not an id", "P99997", "A0A008APQ8"], tmp_path)
    assert fetched(result) == list(ENTRIES.values())
    assert result.release == "2025_01"
    assert result.malformed == ("not an id",)
    assert result.not_found == ("P99997",)
    assert result.deleted == ("A0A008APQ8",)
    assert result.merged == {}


def test_retired_accessions_bring_their_successors(server, tmp_path):
    first, second, third = sorted(ENTRIES)[:3]
    server.merged = {"Q00015": [first], "P00001": [second, third]}
    shared = "P23243"  # A secondary accession of several flavodoxins.
    sharers = tuple(sorted(a for a, e in ENTRIES.items() if shared in e.secondary_accessions))
    assert len(sharers) > 1
    result = download_entries([shared, "q00015", "sp|P00001.2|X_Y", first], tmp_path)
    assert result.merged == {shared: sharers, "Q00015": (first,), "P00001": (second, third)}
    assert sorted(e.accession for e in fetched(result)) == sorted([first, second, third, *sharers])
    assert result.not_found == ()


def test_long_lists_stay_within_the_limits_of_a_request(server, tmp_path):
    texts = [
        f"ID   P{n}_X 1 AA.\nAC   Q{n:05}; O{n:05};\nSQ   SEQUENCE 1 AA;\n M\n//\n"
        for n in range(1150)
    ]
    server.files[SWISSPROT] = gzip.compress("".join(texts).encode())
    server.largest_page = 500
    asked = [f"Q{n:05}" for n in range(1040)] + [f"O{n:05}" for n in range(1040, 1150)]
    result = download_entries(asked, tmp_path)
    assert (len(fetched(result)), len(result.merged)) == (1150, 110)


def test_nothing_found_gives_no_file(server, tmp_path):
    assert download_entries(["?"], tmp_path).paths == ()
    assert server.requests == []
    assert download_query("organism_id:1", tmp_path).paths == ()


def test_a_query_is_sent_as_one_value(server, tmp_path):
    human = [entry for entry in ENTRIES.values() if entry.taxon_id == 9606]
    server.largest_page = 4
    assert fetched(download_query("organism_id:9606 OR a&size=9999#, b", tmp_path)) == human


def test_the_reason_for_a_refused_query_is_passed_on(server, tmp_path):
    with pytest.raises(FetchError, match="'colour' is not a valid search field"):
        download_query("colour:red", tmp_path)
    with pytest.raises(FetchError, match="empty"):
        download_query(" ", tmp_path)


@pytest.mark.parametrize(("release", "requests"), [("2025_01", 2), ("2025_02", 4)])
def test_a_query_resumes_only_within_a_release(server, tmp_path, release, requests):
    server.faults += [None, *GIVE_UP]
    with pytest.raises(FetchError):
        download_query("reviewed:true", tmp_path)
    with next(tmp_path.glob("*.part")).open("ab") as file:
        file.write(b"half a page")
    server.release = release
    server.requests.clear()
    result = download_query("reviewed:true", tmp_path)
    assert fetched(result) == list(ENTRIES.values())
    assert (result.release, len(server.requests)) == (release, requests)


def test_an_answer_that_ends_in_the_streaming_error_is_asked_for_again(server, tmp_path):
    server.faults += ["notice", None, "notice"]
    assert fetched(download_query("reviewed:true", tmp_path)) == list(ENTRIES.values())


def test_many_deleted_accessions_are_batched_and_summarised(server, cli, db):
    first, second = sorted(ENTRIES)[:2]
    server.files[SWISSPROT] = gzip.compress(
        "".join(t for ids, t in server.entries().items() if ids[0] in (first, second)).encode()
    )
    server.deleted = {f"Q8{n:04}" for n in range(600)}
    server.merged = {"Q70001": [second]}
    said = cli("fetch", first, "Q70001", "Q70002", *server.deleted).err
    assert len(server.requests) < 20
    assert "deleted: Q80000, " in said
    assert "Q80009 and 590 more" in said
    assert "not found: Q70002\n" in said
    assert f"Q70001 is now {second}" in said
    assert (len(said) < 500, db.snapshots()[-1].entries) == (True, 2)


def test_a_lasting_failure_to_explain_one_accession_loses_nothing(server, db, caplog):
    server.unavailable = "uniprotkb/A0A008APQ8"
    server.deleted.add("Q80000")
    (report,) = db.fetch(min(ENTRIES), "A0A008APQ8", "Q80000")
    assert report.added == 1
    assert "deleted: Q80000" in caplog.text
    assert "not found: A0A008APQ8" in caplog.text
    assert "503" in caplog.text


def test_entries_that_arrived_before_a_lasting_failure_are_kept(server, db):
    server.unavailable = "cursor=80"
    with pytest.raises(FetchError, match=r"503.*Not downloaded: .* and 10 more\. The 80 entries"):
        db.fetch(*ENTRIES)
    assert db.snapshots()[-1].entries == 80


def test_a_service_that_is_down_is_not_asked_for_every_batch(server, db):
    server.unavailable = "."
    with pytest.raises(FetchError, match=r"503.*and 4,990 more$"):
        db.fetch(*(f"Q8{n:04}" for n in range(5000)))
    assert len(server.requests) == 3 * client.ATTEMPTS
