"""Small files for the readers' tests, written for them. The protein in them is made up."""

import json
from pathlib import Path

from funclass_db.formats.files.source import open_source
from funclass_db.formats.files.tables import table_rows

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
PROTEOME = FIXTURES / "demo" / "mycoplasma_genitalium.xml.gz"
QUERIES = FIXTURES / "demo" / "queries.fasta"
SWISSPROT = FIXTURES / "swissprot_sample.dat.gz"


def saved(folder, content, name="input"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read_table(path):
    with open_source(path) as source:
        yield from table_rows(source)


def workbook(folder, rows, adjust=lambda sheet: None):
    import openpyxl

    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    adjust(book.active)
    book.save(folder / "input.xlsx")
    return folder / "input.xlsx"


FLAT = """\
ID   KIN_TEST                Reviewed;          12 AA.
AC   P12345; Q00002;
AC   Q00001;
DT   01-JUN-1994, integrated into UniProtKB/Swiss-Prot.
DE   RecName: Full=Test kinase {ECO:0000303|PubMed:1};
DE            Short=TK;
DE            EC=2.7.1.n1 {ECO:0000269|PubMed:1};
DE   AltName: Full=Other [NAD(+)] name;
DE   AltName: CD_antigen=CD0;
DE   Includes:
DE     RecName: Full=Lyase domain;
DE              EC=4.2.-.-;
DE   Contains:
DE     RecName: Full=Chain A;
DE   Contains:
DE     RecName: Full=Chain B;
DE     AltName: Full=Beta;
DE   Flags: Precursor; Fragment;
GN   Name=kinA {ECO:0000303|PubMed:1,
GN   ECO:0000312|EMBL:A1}; Synonyms=yaaA; OrderedLocusNames=b0001/b0002, JW0001;
GN   ORFNames=orf9;
OS   Examplea longinominata (strain A) (Test
OS   bug).
OG   Plasmid p1.
OC   Bacteria; Some
OC   group; Examplea.
OX   NCBI_TaxID=562 {ECO:0000312|EMBL:A1};
RN   [1] {ECO:0000305} anything at all
CC   -!- FUNCTION: Acts on alpha-
CC       and beta-sugars in an ATP-
CC       dependent way. {ECO:0000269|PubMed:1,
CC       ECO:0000305}.
CC   -!- FUNCTION: [Isoform 2]: Inactive.
CC   -!- SUBCELLULAR LOCATION: Mitochondrion inner membrane
CC       {ECO:0000269|PubMed:1}; Single-pass membrane protein; Matrix side.
CC       Cytoplasm, cytoskeleton. Note=Moves: Nucleus. Sometimes.
CC   -!- SUBCELLULAR LOCATION: [Isoform 2]: Cell membrane.
CC   ---------------------------------------------------------------------------
DR   GO; GO:0016301; F:kinase activity; IDA:EcoCyc.
DR   GO; GO:0005856; C:cytoskeleton; IEA:UniProtKB-SubCell.
DR   InterPro; IPR000719; Prot_kinase_dom.
DR   InterPro; IPR000001; Kringle.
PE   1: Evidence at protein level;
KW   Kinase {ECO:0000256|ARBA:1}; Reference
KW   proteome; ATP-binding.
FT   whatever a later release may write
SQ   SEQUENCE   12 AA;  1300 MW;  0000000000000000 CRC64;
     MKVLAAGIVG LU
//
"""
XML = """\
<?xml version="1.0" encoding="UTF-8"?>
<uniprot xmlns="http://uniprot.org/uniprot"><entry>
<accession>P12345</accession><accession>Q00002</accession><accession>Q00001</accession>
<name>KIN_TEST</name>
<protein><recommendedName><fullName evidence="1">Test kinase</fullName><shortName>TK</shortName>
<ecNumber>2.7.1.n1</ecNumber></recommendedName>
<alternativeName><fullName>Other [NAD(+)] name</fullName></alternativeName>
<cdAntigenName>CD0</cdAntigenName>
<domain><recommendedName><fullName>Lyase domain</fullName><ecNumber>4.2.-.-</ecNumber>
</recommendedName></domain>
<component><recommendedName><fullName>Chain A</fullName></recommendedName></component>
<component><recommendedName><fullName>Chain B</fullName></recommendedName>
<alternativeName><fullName>Beta</fullName></alternativeName></component></protein>
<gene><name type="primary">kinA</name><name type="synonym">yaaA</name>
<name type="ordered locus">b0001/b0002</name><name type="ordered locus">JW0001</name>
<name type="ORF">orf9</name></gene>
<organism><name type="scientific">Examplea longinominata (strain A)</name>
<name type="common">Test bug</name><dbReference type="NCBI Taxonomy" id="562"/>
<lineage><taxon>Bacteria</taxon><taxon>Some group</taxon><taxon>Examplea</taxon></lineage>
</organism>
<organismHost><name type="scientific">Host</name></organismHost>
<comment type="function"><text>Acts on alpha- and beta-sugars in an ATP-dependent way.</text>
</comment>
<comment type="function"><molecule>Isoform 2</molecule><text>Inactive.</text></comment>
<comment type="subcellular location"><subcellularLocation>
<location>Mitochondrion inner membrane</location><topology>Single-pass membrane protein</topology>
</subcellularLocation><subcellularLocation><location>Cytoplasm</location>
<location>Cytoskeleton</location></subcellularLocation><text>Moves: Nucleus.</text></comment>
<comment type="subcellular location"><molecule>Isoform 2</molecule>
<subcellularLocation><location>Cell membrane</location></subcellularLocation></comment>
<dbReference type="GO" id="GO:0016301"><property type="evidence" value="ECO:0000314"/></dbReference>
<dbReference type="GO" id="GO:0005856"><property type="evidence" value="ECO:0007669"/></dbReference>
<dbReference type="InterPro" id="IPR000719"/><dbReference type="InterPro" id="IPR000001"/>
<keyword>Kinase</keyword><keyword>Reference proteome</keyword><keyword>ATP-binding</keyword>
<sequence length="12" fragment="single">MKVLAA
GIVGLU</sequence></entry></uniprot>
"""


def _named(name, **more):
    return {"fullName": {"value": name}, **{k: [{"value": v}] for k, v in more.items()}}


def _go(term, evidence):
    return {
        "database": "GO",
        "id": term,
        "properties": [{"key": "GoEvidenceType", "value": evidence}],
    }


JSON_ENTRY = {
    "entryType": "UniProtKB reviewed (Swiss-Prot)",
    "primaryAccession": "P12345",
    "secondaryAccessions": ["Q00002", "Q00001"],
    "uniProtkbId": "KIN_TEST",
    "entryAudit": {},
    "references": [],
    "organism": {
        "scientificName": "Examplea longinominata (strain A)",
        "commonName": "Test bug",
        "taxonId": 562,
        "lineage": ["Bacteria", "Some group", "Examplea"],
    },
    "proteinDescription": {
        "recommendedName": _named("Test kinase", shortNames="TK", ecNumbers="2.7.1.n1"),
        "alternativeNames": [_named("Other [NAD(+)] name")],
        "cdAntigenNames": [{"value": "CD0"}],
        "includes": [{"recommendedName": _named("Lyase domain", ecNumbers="4.2.-.-")}],
        "contains": [
            {"recommendedName": _named("Chain A")},
            {"recommendedName": _named("Chain B"), "alternativeNames": [_named("Beta")]},
        ],
        "flag": "Fragment,Precursor",
    },
    "genes": [
        {
            "geneName": {"value": "kinA"},
            "synonyms": [{"value": "yaaA"}],
            "orderedLocusNames": [{"value": "b0001/b0002"}, {"value": "JW0001"}],
            "orfNames": [{"value": "orf9"}],
        }
    ],
    "comments": [
        {
            "commentType": "FUNCTION",
            "texts": [{"value": "Acts on alpha- and beta-sugars in an ATP-dependent way"}],
        },
        {"commentType": "FUNCTION", "molecule": "Isoform 2", "texts": [{"value": "Inactive"}]},
        {
            "commentType": "SUBCELLULAR LOCATION",
            "subcellularLocations": [
                {"location": {"value": place}, "topology": {"value": "Lipid-anchor"}}
                for place in (
                    "Mitochondrion inner membrane",
                    "Cytoplasm, cytoskeleton",
                    "Cell membrane",
                )
            ],
        },
    ],
    "keywords": [{"name": name} for name in ("Kinase", "Reference proteome", "ATP-binding")],
    "uniProtKBCrossReferences": [
        _go("GO:0016301", "IDA:EcoCyc"),
        _go("GO:0005856", "IEA:UniProtKB-SubCell"),
        {"database": "InterPro", "id": "IPR000719"},
        {"database": "InterPro", "id": "IPR000001"},
    ],
    "sequence": {"value": "MKVLAAGIVGLU", "length": 12},
}
JSON = json.dumps({"results": [JSON_ENTRY]})

NAME = (
    "Test kinase (TK) (EC 2.7.1.n1) (Other [NAD(+)] name) (CD antigen CD0)"
    " [Cleaved into: Chain A; Chain B (Beta)] [Includes: Lyase domain (EC 4.2.-.-)] (Fragment)"
)
NEW_TITLES, OLD_TITLES, CELLS = zip(
    ("Entry", "Entry", "P12345"),
    ("Entry Name", "Entry name", "KIN_TEST"),
    ("Protein names", "Protein names", NAME),
    ("Gene Names", "Gene names", "kinA yaaA b0001/b0002 JW0001 orf9"),
    ("Gene Names (ordered locus)", "Gene names  (ordered locus )", "b0001/b0002; JW0001"),
    ("Organism", "Organism", "Examplea longinominata (strain A) (Test bug)"),
    ("Organism (ID)", "Organism ID", "562"),
    (
        "Taxonomic lineage",
        "Taxonomic lineage (ALL)",
        "cellular organisms (no rank), Bacteria (domain), Some group (clade), Examplea (genus)",
    ),
    (
        "Function [CC]",
        "Function [CC]",
        "FUNCTION: Acts on alpha- and beta-sugars in an ATP-dependent way."
        " {ECO:0000269|PubMed:1, ECO:0000305}.; FUNCTION: [Isoform 2]: Inactive.",
    ),
    (
        "Subcellular location [CC]",
        "Subcellular location [CC]",
        "SUBCELLULAR LOCATION: Mitochondrion inner membrane {ECO:0000269|PubMed:1}; Single-pass"
        " membrane protein. Cytoplasm, cytoskeleton. Note=Moves: Nucleus.;"
        " SUBCELLULAR LOCATION: Isoform 2: Cell membrane.",
    ),
    ("EC number", "EC number", "2.7.1.n1; 4.2.-.-"),
    ("Gene Ontology IDs", "Gene ontology IDs", "GO:0016301; GO:0005856"),
    ("InterPro", "Cross-reference (InterPro)", "IPR000719;IPR000001;"),
    ("Keywords", "Keywords", "Kinase;Reference proteome; ATP-binding"),
    ("Length", "Length", "12"),
    ("Sequence", "Sequence", "MKVLAAGIVGLU"),
    strict=True,
)
TABLE = "\t".join(NEW_TITLES) + "\n" + "\t".join(CELLS) + "\n"

GAF = (
    "!gaf-version: 2.2\n"
    "SGD\tS01\tCDC1\tNOT|enables\tGO:0016301\tPMID:1\tIDA\t\tF\t\tYA1|P12345\tgene\ttaxon:1\t2020\tX\n"
    "UniProtKB\tQ00001\tx\tcontributes_to\tGO:0005856\tPMID:1\tIEA\t\tC\t\t\tgene\ttaxon:1\t2020\tX\n"
)
GPAD = (
    "!gpa-version: 1.1\n"
    "UniProtKB\tP12345\tNOT|enables\tGO:0016301\tPMID:1\tECO:0000314\t\t\t2020\tX\t\t\n"
    "UniProtKB\tQ00001\tcontributes_to\tGO:0005856\tPMID:1\tECO:0000256\t\t\t2020\tX\t\t\n"
)
EGGNOG = (
    "## emapper-2.1.12\n"
    "#query\tseed_ortholog\tevalue\tCOG_category\tDescription\tEC\n"
    "g1\t511145.b1\t1e-9\tEG\tKinase, putative\t1.1.1.3,2.7.2.4\n"
    "g2\t511145.b2\t1e-9\t-\t-\t-\n"
    "## 2 queries scanned\n"
)
OBO = """\
format-version: 1.2
data-version: releases/2021-12-15

[Term]
id: GO:0000001
name: root
namespace: process

[Term]
id: GO:0000002
name: left\\, or so ! a comment
namespace: process
alt_id: GO:0000092
is_a: GO:0000001 ! root
is_a: BFO:0000015

[Term]
id: GO:0000003
name: both
namespace: process
is_a: GO:0000002 {source="x"} ! left
relationship: part_of GO:0000001 ! root
relationship: part_of GO:0000005 ! in another branch
relationship: regulates GO:0000004

[Term]
id: GO:0000004
name: regulated
namespace: process

[Term]
id: GO:0000005
name: elsewhere
namespace: function

[Term]
id: GO:0000090
name: obsolete, replaced by an alternative id
is_obsolete: true
replaced_by: GO:0000092

[Term]
id: GO:0000091
name: obsolete for good
is_obsolete: true
consider: GO:0000001

[Typedef]
id: part_of
name: part of
"""
HIT_ROWS = (
    "q1\tsp|P12345|KIN_TEST\t50.0\t10\t4\t1\t1\t9\t2\t11\t1e-05\t30.5\n"
    "q1\tsp|Q00001|B_TEST\t80.0\t10\t2\t0\t3\t12\t1\t10\t2e-09\t44\n"
    "q1\tsp|P12345|KIN_TEST\t100.0\t4\t0\t0\t20\t23\t30\t33\t0.5\t12\n"
)
BLAST_XML = """\
<?xml version="1.0"?>
<!DOCTYPE BlastOutput PUBLIC "-//NCBI//NCBI BlastOutput/EN" "NCBI_BlastOutput.dtd">
<BlastOutput><BlastOutput_iterations>
<Iteration><Iteration_query-ID>Query_1</Iteration_query-ID>
<Iteration_query-def>q1 first</Iteration_query-def><Iteration_query-len>40</Iteration_query-len>
<Iteration_hits><Hit><Hit_id>gnl|BL_ORD_ID|7</Hit_id><Hit_def>sp|P12345|KIN_TEST Kinase</Hit_def>
<Hit_len>50</Hit_len><Hit_hsps><Hsp><Hsp_bit-score>30.5</Hsp_bit-score><Hsp_evalue>1e-05</Hsp_evalue>
<Hsp_query-from>1</Hsp_query-from><Hsp_query-to>9</Hsp_query-to><Hsp_hit-from>2</Hsp_hit-from>
<Hsp_hit-to>11</Hsp_hit-to><Hsp_identity>5</Hsp_identity><Hsp_gaps>1</Hsp_gaps>
<Hsp_align-len>10</Hsp_align-len><Hsp_qseq>MKVL-AGIVG</Hsp_qseq><Hsp_hseq>MKVLAAWWWW</Hsp_hseq>
</Hsp></Hit_hsps></Hit></Iteration_hits></Iteration>
<Iteration><Iteration_query-ID>q2</Iteration_query-ID><Iteration_query-def>second</Iteration_query-def>
<Iteration_query-len>9</Iteration_query-len><Iteration_hits/></Iteration>
</BlastOutput_iterations></BlastOutput>
"""
SCANS = {
    "tsv": (
        'p1\tmd5\t99\tPfam\tPF1\t"odd" name\t1\t9\t1e-9\tT\t01-01-2020\tIPR000719\tKinase\t-\t-\n'
        "p1\tmd5\t99\tCDD\tcd1\t\t1\t9\t1e-9\tT\t01-01-2020\tIPR000001\tKringle\n"
        "p1\tmd5\t99\tCoils\tCoil\t\t1\t9\t-\tT\t01-01-2020\t-\t-\n"
        "p2\tmd5\t99\tCoils\tCoil\t\t1\t9\t-\tT\t01-01-2020\n"
    ),
    "gff": (
        "##gff-version 3\np1\t.\tpolypeptide\t1\t99\t.\t+\t.\tID=p1\n"
        'p1\tPfam\tprotein_match\t1\t9\t1e-9\t+\t.\tName=PF1;Dbxref="InterPro:IPR000719","KEGG:1"\n'
        'p1\tCDD\tprotein_match\t1\t9\t1e-9\t+\t.\tdesc=not IPR999999;Dbxref="InterPro:IPR000001"\n'
        "p2\tCoils\tprotein_match\t1\t9\t.\t+\t.\tName=Coil\n##FASTA\n>p1\nMKV\n"
    ),
    "json": """{"interproscan-version": "5.72", "results": [
        {"xref": [{"id": "p1", "name": "p1 kinase"}], "matches": [
            {"signature": {"entry": {"accession": "IPR000719"}}},
            {"signature": {"entry": {"accession": "IPR000001"}}}]},
        {"xref": [{"id": "p2"}], "matches": [{"signature": {"entry": null}}]}]}""",
    "xml": """<protein-matches xmlns="https://ftp.ebi.ac.uk/pub/software/unix/iprscan/5/schemas">
        <protein><xref id="p1"/><matches>
        <hmmer3-match><signature ac="PF1"><entry ac="IPR000719"/></signature></hmmer3-match>
        <rpsblast-match><signature ac="cd1"><entry ac="IPR000001"/></signature></rpsblast-match>
        </matches></protein>
        <protein><xref id="p2"/><matches><coils-match><signature ac="Coil"/></coils-match></matches>
        </protein></protein-matches>""",
}
SCANS["bare gff"] = SCANS["gff"].partition("\n")[2].replace("ID=p1\n", "ID=p1\t\n")
SCANS["jsonl"] = "".join(
    json.dumps({"interproscan-version": "6.0.0", "results": [result]}) + "\n"
    for result in json.loads(SCANS["json"])["results"]
)

# MKW forward from a GTG start, then MAF on the other strand.
CONTIG = "GTGAAATGGTAACCTTAGAATGCCAT"
GENBANK = f"""\
LOCUS       contig1                   26 bp    DNA     linear   BCT 01-JAN-2020
FEATURES             Location/Qualifiers
     gene            1..12
                     /locus_tag="T_1"
     CDS             1..12
                     /locus_tag="T_1"
                     /product="a long ""quoted""
                     name"
                     /translation="MK
                     W"
     CDS             complement(15..26)
                     /locus_tag="T_2"
     CDS             1..9
                     /locus_tag="T_1"
                     /protein_id="X1.1"
                     /pseudo
ORIGIN
        1 {CONTIG.lower()}
//
"""
GFF = f"""\
##gff-version 3
contig1\tProkka\tgene\t1\t12\t.\t+\t.\tID=g1;locus_tag=T_1
contig1\tProkka\tCDS\t1\t12\t.\t+\t0\tID=c1;locus_tag=T_1;product=a%2C b;Note=old
contig1\tProkka\tCDS\t15\t20\t.\t-\t0\tID=T_2
contig1\tProkka\tCDS\t21\t26\t.\t-\t0\tID=T_2
##FASTA
>contig1 circular
{CONTIG}
"""
