import numpy as np
import pytest

from cospex.errors import InputError
from cospex.events.event_ids import event_ids
from cospex.readers.exon_table import read_exon_table
from cospex.readers.inclusion import read_inclusion

RMATS = (
    "ID\tGeneID\tgeneSymbol\tchr\tstrand\texonStart_0base\texonEnd\tIJC_SAMPLE_1\tSJC_SAMPLE_1"
    "\tIJC_SAMPLE_2\tSJC_SAMPLE_2\tIncLevel1\tIncLevel2\n"
    '7\t"g"\t"A"\tchr1\t-\t99\t200\t30,4\t10,5\t0\t0\t0.6,0.286\tNA\n'
)


def read(tmp_path, text):
    (tmp_path / "levels.txt").write_text(text)
    return read_inclusion([tmp_path / "levels.txt"], min_reads=10)


def test_rmats_levels_with_few_reads_are_missing(tmp_path):
    found = read(tmp_path, RMATS)
    np.testing.assert_array_equal(found.values, [[0.6, np.nan, np.nan]])
    assert found.events.iloc[0].tolist() == ["g", "A", "chr1", "-", "SE", 100, 200, 0, 0]


def test_rmats_with_one_group(tmp_path):
    found = read(tmp_path, RMATS.replace("\t0\t0\t", "\t\t\t").replace("NA\n", "\n"))
    np.testing.assert_array_equal(found.values, [[0.6, np.nan]])


@pytest.mark.parametrize(
    "old, new, message",
    [("30,4", "304", "differ in length"), ("exonStart", "start", "lacks the coordinates")],
)
def test_other_rmats_tables_are_refused(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, RMATS.replace(old, new))


def test_vast_tools_keeps_covered_exons(tmp_path):
    found = read(
        tmp_path,
        "GENE\tEVENT\tCOORD\tLENGTH\tFullCO\tCOMPLEX\ta\ta-Q\tb\tb-Q\n"
        "A\tEX1\tchr1:100-200\t101\tchr1:300,100-200,50\tC1\t25.00\tVLOW,N\t90.00\tN,OK\n"
        "A\tINT1\tchr1:201-299\t99\tchr1:300-400=100-200:-\tIR-S\t5.00\tOK,OK\t5.00\tOK,OK\n",
    )
    np.testing.assert_array_equal(found.values, [[0.25, np.nan], [0.05, 0.05]])
    assert found.events.iloc[:, 3:7].to_numpy().tolist() == [
        ["-", "SE", 100, 200],
        ["-", "RI", 201, 299],
    ]


def test_three_splice_sites_of_vast_tools_give_three_pairs(tmp_path):
    usage = {1: (50, 96), 2: (30, 2), 3: (20, 2)}
    found = read(
        tmp_path,
        "GENE\tEVENT\tCOORD\tFullCO\tCOMPLEX\ta\ta-Q\tb\tb-Q\n"
        + "".join(
            f"A\tD-{rank}/3\t\tchr1:10-130+100+110,500\tAlt5\t{a}\tOK@50,50\t{b}\tOK@96,4\n"
            for rank, (a, b) in usage.items()
        ),
    )
    assert found.events[["start", "end"]].to_numpy().tolist() == [
        [101, 110],
        [101, 130],
        [111, 130],
    ]
    np.testing.assert_allclose(found.values, [[3 / 8, 2 / 98], [2 / 7, 2 / 98], [2 / 5, np.nan]])


def test_leafcutter_counts_become_shares_of_their_cluster(tmp_path):
    found = read(
        tmp_path, "a b\n1:10:50:clu_1_+ 30 4\n1:10:90:clu_1_+ 10 5\n2:10:50:clu_1_+ 20 0\n"
    )
    np.testing.assert_array_equal(found.values, [[0.75, np.nan], [0.25, np.nan], [1, np.nan]])


def test_lone_introns_are_only_read_counts(tmp_path):
    with pytest.raises(InputError, match="read counts of one intron"):
        read(tmp_path, "a b\n1:10:50:clu_1_+ 30 4\n1:70:90:clu_2_+ 10 5\n")


def test_a_typed_matrix_in_any_order_and_with_a_total(tmp_path):
    found = read(
        tmp_path,
        "gene\ttype\tevent\ta\tb\ng\tIR\te1\t0.1\t0.2\ng\tAP\te2\t0.5\t0.6\ng\t\tTotal\t60\t70\n",
    )
    assert found.events["type"].to_dict() == {"e1": "RI", "e2": "AF"}
    assert found.values["a"].tolist() == [0.1, 0.5]


def test_the_ids_of_results_describe_their_events(tmp_path):
    ids = "g:1:5-9", "g:RI:1:5-9", "g:MXE:1:5-9:20-30", "g:AL:1:5:20"
    found = read(tmp_path, "id\ta\tb\n" + "".join(f"{name}\t0.1\t0.2\n" for name in ids))
    assert event_ids(found.events.assign(host=found.events["gene"])) == list(ids)


@pytest.mark.parametrize(
    "other, message", [(RMATS, "occurs twice"), ("id\ta\ne\t0.5\n", "not of one tool")]
)
def test_files_of_two_runs_are_refused(tmp_path, other, message):
    (tmp_path / "one").write_text(RMATS)
    (tmp_path / "other").write_text(other)
    with pytest.raises(InputError, match=message):
        read_inclusion([tmp_path / "one", tmp_path / "other"], 10)


@pytest.mark.parametrize("mark", ["\t", ","])
def test_suppa(tmp_path, mark):
    text = "a b\ng;SE:1:50-100:200-300:+ 0.5 nan\ng;A3:1:50-100:50-120:+ 0.1 0.2\n"
    found = read(tmp_path, text.replace(" ", mark))
    np.testing.assert_array_equal(found.values[["a", "b"]], [[0.5, np.nan], [0.1, 0.2]])
    assert found.events.iloc[1].tolist() == ["g", "", "1", "+", "A3", 100, 119, 0, 0]


@pytest.mark.parametrize(
    "cells, expected",
    [("20\t95", [0.2, 0.95]), ("20%\t9%", [0.2, 0.09]), ("-1\t2", [-1, 2]), ("3\t7", [3, 7])],
)
def test_percentages_are_shares_and_other_scales_stay(tmp_path, cells, expected):
    assert read(tmp_path, f"exon\ta\tb\ne1\t{cells}\n").values.loc["e1"].tolist() == expected


def test_exon_table(tmp_path):
    path = tmp_path / "exons.csv"
    path.write_text("Exon ID;Gene;Chr;Start;End;Strand\ne1; g1;1;100;200;-1\ne2;g1;;;;\n")
    assert read_exon_table(path).reset_index().to_numpy().tolist() == [
        ["e1", "g1", "1", 100, 200, "-", "", ""],
        ["e2", "g1", "", 0, 0, "", "", ""],
    ]
    path.write_text("exon,gene\ne1,g1\ne1,g2\n")
    with pytest.raises(InputError, match="line 3: duplicate id `e1`"):
        read_exon_table(path)


def matrix(values):
    rows = (f"e{row}\t{a:g}\t{b:g}\n" for row, (a, b) in enumerate(values))
    return "exon\ta\tb\n" + "".join(rows)


SKEWED = np.random.default_rng(0).lognormal(0, 1.3, (200, 2))


@pytest.mark.parametrize(
    "text",
    [
        matrix([[92, 167], [233, 396]]),
        matrix(SKEWED * 30),
        matrix(SKEWED.round()),
    ],
    ids=["deep", "normalised", "shallow"],
)
def test_read_counts_are_refused(tmp_path, text):
    with pytest.raises(InputError, match="levels.txt seems to hold read counts"):
        read(tmp_path, text)


def test_minus_one_among_shares_is_missing(tmp_path):
    found = read(tmp_path, matrix([[0.5, -1], [1, 0.25]]))
    np.testing.assert_array_equal(found.values, [[0.5, np.nan], [1, 0.25]])


def test_starred_exons_are_read_and_unknown_rows_listed(tmp_path):
    found = read(
        tmp_path,
        "GENE\tEVENT\tCOORD\tFullCO\tCOMPLEX\ta\ta-Q\n"
        "A\tEX1\tchr1:100-200\tchr1:50,100-200,300\tS*\t25.00\tOK\n"
        "A\tINT1\tchr1:201-299\tchr1:100-200=300-400:+\tnew\t5.00\tOK\n",
    )
    assert (found.values["a"].to_dict(), found.unread) == ({"EX1": 0.25}, ("INT1",))


def test_an_exon_may_start_with_a_hash(tmp_path):
    (tmp_path / "exons.tsv").write_text("exon\tgene\n#e1\t#g\n# old\tg\n")
    assert read_exon_table(tmp_path / "exons.tsv")["gene"].to_dict() == {"#e1": "#g"}


def test_positions_with_an_exponent_must_be_exact(tmp_path):
    path = tmp_path / "exons.csv"
    path.write_text("exon,gene,start,end\ne1,g,1e+05,1.00099E+05\ne2,g,n/a,NaN\n")
    assert read_exon_table(path)[["start", "end"]].to_numpy().tolist() == [[100000, 100099], [0, 0]]
    path.write_text("exon,gene,start,end\ne1,g,1.05E+07,1.05E+07\n")
    with pytest.raises(InputError, match="`1.05E.07` is no position"):
        read_exon_table(path)
