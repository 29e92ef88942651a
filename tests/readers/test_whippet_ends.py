"""Whippet leaves a gene's outermost first and last exon without a type."""

import pytest

from cospex.readers.inclusion import read_inclusion


def ends(tmp_path, nodes, strand):
    """`nodes` run from 5' to 3', as start, end and type. Each has the level 0.2."""
    lines = ["Gene\tNode\tCoord\tStrand\tType\tPsi\tTotal_Reads"]
    for number, (start, end, kind) in enumerate(nodes, 1):
        place = f"{start}-{end}" if strand == "+" else f"{1000 - end}-{1000 - start}"
        level = "NA\tNA" if kind == "NA" else "0.2\t50"
        lines.append(f"G\t{number}\t1:{place}\t{strand}\t{kind}\t{level}")
    (tmp_path / "a.psi").write_text("\n".join(lines) + "\n")
    found = read_inclusion([tmp_path / "a.psi"], 10)
    events = found.events.assign(level=found.values.iloc[:, 0]).query("type in ('AF', 'AL')")

    def forward(start, end):
        return (start, end) if strand == "+" or not start else (1000 - end, 1000 - start)

    return [
        (*forward(e.start, e.end), *forward(e.rival_start, e.rival_end), e.level)
        for e in events.itertuples()
    ]


@pytest.mark.parametrize("strand", "+-")
@pytest.mark.parametrize(
    "nodes, expected",
    [
        ([(10, 20, "NA"), (30, 40, "AF"), (70, 80, "NA")], [(10, 20, 30, 40, 0.8)]),
        ([(10, 14, "TS"), (15, 20, "TS"), (30, 40, "AF"), (70, 80, "NA")], [(10, 20, 30, 40, 0.8)]),
        ([(10, 20, "NA"), (30, 40, "AL"), (70, 74, "TE"), (75, 80, "TE")], [(70, 80, 30, 40, 0.8)]),
        (
            [(10, 20, "NA"), (30, 40, "AF"), (50, 60, "AF"), (70, 80, "NA")],
            [(30, 40, 0, 0, 0.2), (50, 60, 0, 0, 0.2)],
        ),
        ([(10, 20, "NA"), (30, 40, "AF"), (50, 54, "TS"), (70, 80, "NA")], [(30, 40, 0, 0, 0.2)]),
        ([(30, 40, "AF"), (70, 80, "NA")], [(30, 40, 0, 0, 0.2)]),
    ],
    ids=["two", "tandem starts", "tandem ends", "three", "a third start", "outer not listed"],
)
def test_one_row_means_two_rivals_and_two_rows_more(tmp_path, nodes, strand, expected):
    assert ends(tmp_path, nodes, strand) == expected
