"""Tables as people save them: TSV, CSV, semicolons or xlsx."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from ...limits import MAX_COLUMNS, MAX_LINE_LENGTH
from ...progress import log
from ...records import PathLike
from ..entries.identifiers import is_accession
from ..output.tables import unguarded
from .source import Source, open_source
from .workbook import workbook_rows

Row = tuple[int, list[str]]

KEY_TITLES = (
    "aroaccession",  # CARD's; it gives some protein accessions to several of these
    *("accession", "accessions", "entry", "acc", "ac", "accessionnumber", "primaryaccession"),
    *("uniprot", "uniprotid", "uniprotac", "uniprotacc", "uniprotaccession", "uniprotkb"),
    *("uniprotkbac", "swissprot", "entryid", "entryname", "proteinid", "proteinaccession"),
    *("geneproductid", "dbobjectid"),
    *("locus", "locustag", "orderedlocus", "orderedlocusname", "genenamesorderedlocus"),
    *("bnumber", "bnum", "orf", "systematicname", "query", "seqid", "sequenceid", "geneid"),
    *("id", "ids", "identifier", "key", "protein", "proteins", "gene", "genes", "genename"),
    *("genenames", "symbol", "name"),
)
"""Titles of a column that names proteins, the most trusted first."""

OPENING_ROWS = 100
"""How far into a table its header may be."""

_OWN_HEADERS = (
    "accession class private active",
    "query class name confidence",
    "line key label cause",
)
_NEEDS_QUOTES = re.compile(r'"(?=.*[,;"].*")(?:[^"]|"")*+"')
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?$', re.MULTILINE)
_QUOTED = re.compile(r'(?:^|(?<=[\t;,])) *"(?:[^"]|"")*+"(?= *(?:[\t;,]|$))', re.MULTILINE)


def is_own_header(cells: Sequence[str]) -> bool:
    """Whether this is a listing of ours, in which `NA` or `#1` is a name like any other."""
    return " ".join(cells[:4]) in _OWN_HEADERS


def table_rows(source: Source, delimiter: str = "", *, guarded_tsv: bool = False) -> Iterator[Row]:
    """Every row that is not blank, with its line number. Cells lose surrounding space.

    In CSV, and in guarded TSV, they also lose the apostrophe that keeps `'+x` from being a formula.
    """
    if source.is_workbook:
        yield from workbook_rows(source)
        return
    delimiter = delimiter or find_delimiter(source)
    is_guarded = guarded_tsv or delimiter != "\t"
    titles = source.head[:1000].partition("\n")[0].split("\t")
    own_tabs = len(titles) - 1 if is_own_header(titles) else None
    lines = source.lines()
    for number, line in lines:
        if line.startswith("```") or (number == 1 and _DECLARED_DELIMITER.match(line)):
            continue
        line = line.replace("\N{NO-BREAK SPACE}", " ")
        if '"' not in line:
            cells = line.split(delimiter)
        elif line.count("\t") == own_tabs:
            cells = list(map(_unquoted_if_saved_again, line.split("\t")))
        else:
            cells = _split_quoted(line, lines, delimiter, source, number)
        if is_guarded and "'" in line:
            cells = list(map(unguarded, cells))
        if len(cells) > MAX_COLUMNS:
            raise source.error(f"this row has over {MAX_COLUMNS:,} cells", number)
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield number, cells


def head_rows(source: Source) -> list[list[str]]:
    """Roughly the opening rows, without reading the source: for telling formats apart."""
    lines = source.head[: 1 << 16].replace("\N{NO-BREAK SPACE}", " ").splitlines()[:OPENING_ROWS]
    delimiter = find_delimiter(source)
    tidy = ([cell.strip().strip('"') for cell in line.split(delimiter)] for line in lines)
    return [cells for cells in tidy if any(cells) and not cells[0].startswith("```")]


def find_delimiter(source: Source) -> str:
    """The delimiter that most lines hold; of equals, a tab, then the most even, then the first."""
    if declared := _DECLARED_DELIMITER.match(source.head):
        return declared[1]
    lines = [line for line in _QUOTED.sub("", source.head).split("\n", 1000)[:1000] if line]
    lines = [line for line in lines if line[0] not in "#!"] or lines

    def merit(delimiter: str) -> tuple[int, bool, int, int]:
        counts = Counter(line.count(delimiter) for line in lines if delimiter in line)
        earliness = -sum(line.find(delimiter) for line in lines)
        return counts.total(), delimiter == "\t", max(counts.values(), default=0), earliness

    return max("\t;,", key=merit)


def _unquoted_if_saved_again(cell: str) -> str:
    """Our TSV has no quoting, but a spreadsheet adds it where a cell holds a comma or a quote."""
    return cell[1:-1].replace('""', '"') if _NEEDS_QUOTES.fullmatch(cell) else cell


def _split_quoted(
    line: str, lines: Iterator[tuple[int, str]], delimiter: str, source: Source, number: int
) -> list[str]:
    """Split one row, drawing on further lines when a quoted cell holds a line break."""

    def texts() -> Iterator[str]:
        size = 0
        for _, text in chain([(number, line)], lines):
            yield text + "\n"
            if (size := size + len(text) + 1) > MAX_LINE_LENGTH:
                return

    reader = csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
        if delimiter == "\t" and any("\n" in cell and "\t" in cell for cell in cells):
            raise csv.Error  # The quote has taken in the rows below it.
        return cells
    except csv.Error as error:
        if reader.line_num == 1 and "expected after" in str(error):
            if delimiter == "\t":  # Most TSV has no quoting: its quotes are part of the text.
                return line.split("\t")
            trimmed = re.sub(rf'"\s+(?={re.escape(delimiter)}|$)', '"', line)
            if trimmed != line:
                return _split_quoted(trimmed, lines, delimiter, source, number)
        cause = "a quoted cell is not closed properly, or is too long"
        raise source.error(cause, number) from None


def title_key(cell: str) -> str:
    """A column title with its case, spacing and punctuation gone."""
    return re.sub(r"[\W_]", "", cell).casefold()


def columns_titled(cells: Sequence[str], titles: Sequence[str]) -> list[int]:
    """The positions of the cells that have one of the titles, in the order of `titles`."""
    keys = [title_key(cell) for cell in cells]
    return [keys.index(title) for title in titles if title in keys]


def cell_at(cells: Sequence[str], position: int) -> str:
    """Rows may stop short where their last cells are empty."""
    return cells[position] if position < len(cells) else ""


def is_comment(cells: Sequence[str]) -> bool:
    return cells[0].startswith(("#", "!"))


def opening_rows(rows: Iterator[Row]) -> list[Row]:
    return list(islice(rows, OPENING_ROWS))


def before_data(opening: Sequence[Row]) -> Iterator[tuple[int, list[str]]]:
    """The rows that could be a header, with their positions: those above the first accession."""
    for position, (_, cells) in enumerate(opening):
        if any(map(is_accession, cells)):
            return
        yield position, cells


def read_accessions(path: PathLike) -> Iterator[tuple[int, str]]:
    """The ids in a list, or in a table's column of ids, with their line numbers."""
    with open_source(path) as source:
        if source.head.startswith(">"):
            raise source.error("this is FASTA, not a list of accessions")
        rows = table_rows(source)
        opening = opening_rows(rows)
        start, column, header = 0, None, None
        for position, cells in before_data(opening):
            if titled := columns_titled(cells, KEY_TITLES):
                start, column, header = position + 1, titled[0], cells
                break
        found = False
        for line, cells in chain(opening[start:], rows):
            if is_comment(cells) or cells == header:
                continue
            ids = _ids_in(cells, column)
            if not found and len(ids) > 1 and not any(map(is_accession, ids)) and " " in cells[0]:
                log.warning("%s, line %d: skipped as a title", source.name, line)
                continue
            for each in ids:
                found = True
                yield line, each
        if not found:
            raise source.error("the file lists no accessions")


def _ids_in(cells: list[str], column: int | None) -> list[str]:
    if column is not None:
        return cell_at(cells, column).replace(";", " ").split()
    words = [word for cell in cells for word in cell.split()]
    if all(map(is_accession, words)):
        return words
    return words[:1] if is_accession(words[0]) else next(filter(None, cells)).split()
