import numpy as np
import pandas as pd
import pytest
from enrichment.made import analyses, make_nodes, shared, write
from scipy import stats

from cospex.config import defaults
from cospex.enrichment.checkup import lay_references
from cospex.enrichment.knockdown_targets import Targets
from cospex.enrichment.knockdown_tests import KnockdownTests
from cospex.enrichment.signed_sets import SignedSet
from cospex.errors import InputError
from cospex.profiles.study import Nodes
from cospex.readers.references.gene_sets import Term
from cospex.readers.references.knockdowns import read_knockdowns

NODES = make_nodes(300)
LEVEL = Nodes(NODES.genes.assign(level=1.0), NODES.exons)
MEMBERS = SignedSet("S1", np.arange(12), np.resize([1, 1, -1], 12))
PLACED = ["factor", "chrom", "start", "end", "sign"]
RMATS = "ID GeneID geneSymbol chr strand exonStart_0base exonEnd FDR IncLevel1 IncLevelDifference"


def pairs(given, nodes=NODES):
    targets = lay_references(list(analyses(splicing_targets=given).values()), nodes).targets
    return [(event, targets.terms[term].id, sign) for event, term, sign in targets.pairs.tolist()]


def placed(row, shift=0):
    start, end = NODES.exons.loc[row, ["start", "end"]]
    return "chr1", start + shift, end


@pytest.mark.parametrize("shift", [0, -1])
def test_events_meet_by_place_counted_from_0_or_1(tmp_path, shift):
    rows = ["A", *placed(3, shift), -1], ["B", *placed(4, shift), "+"], ["B", "chr2", 5, 9, 1]
    assert pairs(write(tmp_path / "k.tsv", PLACED, *rows)) == [(3, "A", 1), (4, "B", -1)]


def test_events_meet_by_gene_and_type_where_either_side_has_no_place(tmp_path):
    header = "Factor;Symbol;Type;Chr;Start;End;deltaPSI;padj"
    rows = ["A;sym3;ES;;;;-0,2;0,01", "A;SYM4;RI;;;;0,2;0", "A;SYM5;SE;1;7;9;0,3;", ";;;;;;;"]
    unchanged = ["A;SYM6;SE;;;;0,01;0", "A;SYM7;SE;;;;0,5;0,2", "A;SYM8;SE;;;;NA;0"]
    table = write(tmp_path / "k.csv", "My knockdowns", header, *rows, *unchanged)
    unplaced = Nodes(NODES.genes, NODES.exons.assign(start=0, end=0))
    assert pairs(table, unplaced) == [(3, "A", 1), (5, "A", -1)]


def test_a_workbook_is_read(tmp_path):
    pd.DataFrame([["A", *placed(3), -1]], columns=PLACED).to_excel(tmp_path / "k.xlsx", index=False)
    assert pairs(tmp_path / "k.xlsx") == [(3, "A", 1)]


def test_an_rmats_folder_is_one_factors_knockdown_in_its_first_group(tmp_path):
    rows = [
        [row, f"g{row:04}", "", "chr1", "+", *placed(row, -1)[1:], fdr, "0.1,0.2", change]
        for row, fdr, change in ((2, 0.001, -0.4), (4, 0.01, 0.2), (6, 0.5, 0.3))
    ]
    write(tmp_path / "SE.MATS.JC.txt", RMATS.split(), *rows)
    no_event = RMATS.replace("exonStart", "upstreamEE downstreamES riExonStart")
    write(tmp_path / "RI.MATS.JC.txt", no_event.split())
    idle = write(tmp_path / "idle.tsv", PLACED[1:], ["chr2", 5, 9, 1])
    assert pairs({"Qki": tmp_path, "IDLE": idle}) == [(2, "QKI", 1), (4, "QKI", -1)]
    assert pairs({"QKI_K562": tmp_path, "QKI_HepG2": idle})[0] == (2, "QKI (QKI_K562)", 1)
    with pytest.raises(InputError, match="add the column `factor`"):
        pairs(tmp_path)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([PLACED[:4], ["A", *placed(1)]], "line 1: add the column `sign` or `delta_psi`"),
        ([["factor", "sign"], ["A", 1]], "add the column `gene` or"),
        ([["factor", "gene", "start", "end", "sign"]], "add the column `chrom` beside"),
        ([PLACED, ["A", *placed(1), "both"]], "line 2: `sign` is no sign"),
        ([PLACED, ["", *placed(1), 1]], "line 2: `factor` is empty"),
        ([PLACED, ["A", "1", "x", 5, 1]], "line 2, column `start`: `x` is not a number"),
        ([PLACED, ["A", *placed(1, 7), 1]], "has none of the study's events. It has 1 SE 7407"),
        ([PLACED], "It has no significant change"),
        (
            [[*PLACED, "gene"], *(["A", *placed(row, 7), 1, f"SYM{row}"] for row in range(20))],
            "only 0 events are where the study's are, though 20 are in its genes",
        ),
    ],
)
def test_a_bad_table_is_refused_with_its_place(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        pairs(write(tmp_path / "k.tsv", *rows))


def test_real_tables_give_the_places_of_their_types():
    other = read_knockdowns(shared("references/knockdowns/encode_other_events.tsv.gz"))
    first = other.iloc[0][["factor", "type", "start", "end", "sign"]].tolist()
    assert first == ["AATF", "A3", 123988043, 123988045, 1]
    assert set(other["type"]) == {"A3", "A5", "MXE", "RI"}


def table_of(**knockdowns):
    """Each has its targets' signs by event."""
    rows = [(e, n, sign) for n, own in enumerate(knockdowns.values()) for e, sign in own.items()]
    targets = Targets([Term(name, name, (name,)) for name in knockdowns], np.array(rows), None)
    return KnockdownTests(targets, LEVEL, defaults("enrichment")).table([MEMBERS])


def own_targets(way):
    background = {event: (-1) ** event for event in range(100, 120)}
    return dict(zip(range(9), way * MEMBERS.signs, strict=False)) | background


@pytest.mark.parametrize(("way", "direction"), [(1, "up"), (-1, "down")])
def test_one_knockdown_has_the_plain_overlap_and_sign_tests(way, direction):
    (found,) = table_of(A=own_targets(way)).itertuples()
    assert (found.overlap, found.n_agreeing, found.direction) == (9, 9, direction)
    assert found.expected == pytest.approx(12 * 29 / 300)
    assert found.p_value == pytest.approx(stats.hypergeom.sf(8, 300, 29, 12))
    # Of its 29 targets, 16 go the way of the 6 rising members, and 13 that of the 3 falling.
    plain = stats.hypergeom.pmf(6, 29, 16, 6) * stats.hypergeom.pmf(3, 29, 13, 3)
    assert found.sign_p_value == pytest.approx(2 * plain)


def test_only_a_clear_majority_of_signs_gives_a_direction():
    split = own_targets(1) | {event: -MEMBERS.signs[event] for event in range(4)}
    assert table_of(A=split)[["n_agreeing", "direction"]].values.tolist() == [[5, ""]]
    one_way = table_of(A=dict.fromkeys(np.flatnonzero(MEMBERS.signs > 0), 1))
    assert one_way[["direction", "sign_p_value"]].values.tolist() == [["up", 1]]


def test_events_that_change_in_every_knockdown_point_to_none():
    common = dict.fromkeys(range(9), 1)
    others = {f"F{n}": common | {20 + n: 1} for n in range(10)}
    assert table_of(A=own_targets(1), **others).empty
    specific = dict.fromkeys(range(9, 12), 1) | common
    assert table_of(A=specific, **others)["factor"].tolist() == ["A"]


def test_a_genes_events_of_one_type_count_once():
    one_gene = Nodes(LEVEL.genes, LEVEL.exons.assign(host=np.maximum(np.arange(300), 11)))
    targets = Targets([Term("A", "A", ("A",))], np.array([(e, 0, 1) for e in range(12)]), None)
    found = KnockdownTests(targets, one_gene, defaults("enrichment")).table([MEMBERS])
    assert found.empty
