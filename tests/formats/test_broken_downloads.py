"""UniProt ends an answer that broke off with a line of prose, under a status of 200."""

import formats_samples as samples
import pytest
from formats_samples import saved

from funclass_db.errors import InputError
from funclass_db.formats.entries.reader import read_entries
from funclass_db.formats.files.source import BLOCK_SIZE
from funclass_db.formats.files.tables import read_accessions
from funclass_db.formats.labels.reader import read_labels
from funclass_db.formats.sequences.reader import read_sequences

NOTICE = "\nError encountered when streaming data. Please try again later.\n"
FASTA = ">sp|P12345|KIN_TEST Kinase\nMKV\n"


@pytest.mark.parametrize(
    ("reader", "before", "after"),
    [
        (read_entries, FASTA, ""),
        (read_entries, FASTA, FASTA),
        (read_entries, samples.TABLE, ""),
        (read_entries, samples.FLAT, ""),
        (read_entries, samples.XML.replace("</uniprot>", ""), "</uniprot>"),
        (read_sequences, FASTA, ""),
        (read_sequences, ">a\n" + "M" * (BLOCK_SIZE - 20) + "\n", ""),
        (read_labels, "Entry\tEC number\nP12345\t1.1.1.1\n", ""),
        (read_accessions, "P12345\n", ""),
    ],
    ids=range(9),
)
def test_the_streaming_error_is_refused_at_its_line(tmp_path, reader, before, after):
    line = before.count("\n") + 2
    with pytest.raises(InputError, match=f"line {line}: the download from UniProt broke off"):
        list(reader(saved(tmp_path, before + NOTICE + after)))


@pytest.mark.parametrize("error", [NOTICE.strip(), "Timed out"])
def test_json_with_an_error_imports_nothing(db, tmp_path, error):
    with pytest.raises(InputError, match=r"broke off|reported: Timed out"):
        db.import_entries(saved(tmp_path, f'{samples.JSON[:-1]}, "error": "{error}"}}'))
    assert db.import_entries(saved(tmp_path, samples.JSON)).added == 1


def test_ids_that_were_not_mapped_are_counted(tmp_path, caplog):
    list(read_entries(saved(tmp_path, f'{samples.JSON[:-1]}, "failedIds": ["a", "b"]}}')))
    assert "could not map 2 ids" in caplog.text
