"""Hits as BLAST's 12-column tabular format."""

from collections.abc import Iterable, Iterator

from ...records import Hit


def tabular_lines(found: Iterable[tuple[str, Iterable[Hit]]]) -> Iterator[str]:
    for query, hits in found:
        yield "".join(
            [
                f"{query}\t{subject}\t{100 * identity:.3f}\t{length}\t{mismatches}\t{gaps}"
                f"\t{q_start}\t{q_end}\t{s_start}\t{s_end}\t{evalue:.2e}\t{bits:.1f}\n"
                for (
                    subject, evalue, bits, identity, length,
                    q_start, q_end, s_start, s_end, _, _, mismatches, gaps, _,
                ) in hits
            ]
        )  # fmt: skip
