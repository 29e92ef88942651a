import pandas as pd

from cospex.runtime.files import read_result, write_result


def test_no_header_or_cell_is_a_formula_and_all_read_back_as_they_were(tmp_path):
    table = pd.DataFrame({"sample": ["@a", "01"], "=1+1": [-1.5, 2], "'+ER": ["+ve", "-ve"]})
    write_result(table, tmp_path / "traits.tsv")
    lines = (tmp_path / "traits.tsv").read_text().splitlines()
    assert lines == ["sample\t'=1+1\t''+ER", "'@a\t-1.5\t'+ve", "01\t2\t'-ve"]
    pd.testing.assert_frame_equal(read_result(tmp_path / "traits.tsv", ["sample"]), table)
