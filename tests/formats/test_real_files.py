"""Every real file parses as it is. Counts were taken from the files with other tools."""

import pytest
from formats_samples import SWISSPROT

from funclass_db.formats.domains.interpro2go import read_interpro2go
from funclass_db.formats.domains.interproscan import read_interproscan
from funclass_db.formats.entries.reader import read_entries, recognise
from funclass_db.formats.hits.reader import read_hits
from funclass_db.formats.labels.reader import read_labels
from funclass_db.formats.schemes.reader import read_scheme

FILES = {
    "entries/bsubtilis.tsv.gz": (read_entries, 4185),
    "entries/ecoli.tsv.gz": (read_entries, 4343),
    "entries/yeast.tsv.gz": (read_entries, 6721),
    "native/ecoli_legacy_2018.tsv.gz": (read_entries, 4347),
    "native/ecoli_rest_2025.tsv.gz": (read_entries, 4402),
    "native/human_2012.dat.gz": (read_entries, 175),
    "native/mixed_2022.xml.gz": (read_entries, 250),
    "native/mixed_2025.dat.gz": (read_entries, 56),
    "native/yeast_interpro_2018.xlsx": (read_entries, 6729),
    "labels/ecoli_multifun.tsv": (read_labels, 6935),
    "labels/ecoli_riley.tsv": (read_labels, 2925),
    "labels/yeast_funcat.tsv": (read_labels, 14241),
    "go/ecoli.gaf.gz": (read_labels, 26178),
    "go/yeast.gaf.gz": (read_labels, 90456),
    "go/go-basic.obo.gz": (read_scheme, 43789),
    "go/goslim_generic.obo": (read_scheme, 149),
    "go/interpro2go.gz": (read_interpro2go, 30205),
    "schemes/enzclass.txt": (read_scheme, 407),
    "schemes/funcat-2.1.txt": (read_scheme, 1362 + 1),
    "schemes/multifun.tsv": (read_scheme, 608 + 2),
    "searches/ecoli.interproscan.tsv.gz": (read_interproscan, 4100),
    "searches/swissprot_blast8_tabular.txt": (read_hits, 2),
    "searches/xml2_21500_blastp_001.xml": (read_hits, 1),
    "searches/xml_21500_blastp_001.xml": (read_hits, 1),
}
KINDS = {read_entries: "entries", read_scheme: "scheme", read_interpro2go: "interpro2go"}


@pytest.mark.parametrize("name", FILES)
def test_it_parses_with_no_warning(shared, name, caplog):
    reader, count = FILES[name]
    assert sum(1 for _ in reader(shared / name)) == count
    assert not caplog.records
    if reader in KINDS:
        assert recognise(shared / name) == KINDS[reader]


@pytest.mark.parametrize(
    ("labels", "scheme", "implied"),
    [
        ("ecoli_multifun.tsv", "multifun.tsv", "4.8"),
        ("yeast_funcat.tsv", "funcat-2.1.txt", "40.02"),
    ],
)
def test_every_label_is_in_its_scheme(shared, labels, scheme, implied):
    classes = read_scheme(shared / "schemes" / scheme).classes
    assert {row.label for row in read_labels(shared / "labels" / labels)} - {""} <= classes.keys()
    assert classes[implied].name == ""


def test_xml_and_xml2_give_the_same_hits(shared):
    old, new = (shared / "searches" / f"{form}_21500_blastp_001.xml" for form in ("xml", "xml2"))
    ((query, hits),) = read_hits(old)
    assert list(read_hits(new)) == [(query, hits)]
    assert hits[0].subject == "sp|P06222.1|"


def test_a_flat_file_spells_names_as_uniprots_own_table_does(shared):
    table = {e.accession: e for e in read_entries(shared / "native" / "ecoli_legacy_2018.tsv.gz")}
    both = [(e, table[e.accession]) for e in read_entries(SWISSPROT) if e.accession in table]
    assert len(both) >= 4
    for flat, row in both:
        assert (flat.organism, flat.loci, flat.genes) == (row.organism, row.loci, row.genes)
    assert any(flat.name == row.name and "(EC " in flat.name for flat, row in both)
