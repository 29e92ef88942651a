import pytest

from cospex.readers.ids import match_ids, primary


@pytest.mark.parametrize(
    "ids, known, expected",
    [
        (["ENST02.7", "ENST01.1"], ["ENST01", "ENST02"], [1, 0]),
        (["ENST02", "ENST03"], ["ENST01.1", "ENST02.7"], [1, -1]),
        (["NM_02.1"], ["NM_02.3"], [0]),
        (["tx2.4", "tx1.1"], ["tx1", "tx2"], [1, 0]),
        (["tx2", "tx1"], ["tx1.1", "tx2.4"], [1, 0]),
        # In Arabidopsis the suffix names an isoform.
        (["AT1G01.2", "AT1G01.3", "AT1G02.2"], ["AT1G01.1", "AT1G01.2", "AT1G02.1"], [1, -1, -1]),
        (["AT1G01", "AT1G02"], ["AT1G01.1", "AT1G01.2", "AT1G02.1"], [-1, -1]),
    ],
)
def test_versions(ids, known, expected):
    assert match_ids(ids, known).tolist() == expected


def test_only_an_unambiguous_symbol_matches():
    found = match_ids(["A", "B", ""], ["g1", "g2", "g3", "g4"], ["B", "A", "B", ""])
    assert found.tolist() == [1, -1, -1]


def test_primary_id():
    assert primary("ENST01.2_PAR_Y|ENSG01.5|-|-|X-201|X|900|protein_coding|") == "ENST01.2"
    assert primary("A1BG|1") == "A1BG|1"
