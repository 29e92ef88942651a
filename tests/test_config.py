import pandas as pd
import pytest

from cospex.config import complete, load_config
from cospex.errors import InputError
from cospex.runtime.files import read_result, write_result


def loaded(folder, text):
    (folder / "config").mkdir()
    (folder / "config/config.yaml").write_text(f"datasets: d.tsv\n{text}")
    return load_config(folder)


@pytest.mark.parametrize(
    "text, message",
    [
        ("mining: {min_gene: 4}", "unknown key `mining.min_gene`. Did you mean `min_genes`"),
        ("mining: {f: 2}", "mining.f"),
        ("mining: {f: 1}\nmining: {g: 1}", "`mining` comes again at line 3"),
        ("mining:\n\tf: 1", "line 3"),
        ("results: .", "results: name a folder of its own"),
        ("results: 'run{1}'", "results: Snakemake takes braces"),
    ],
)
def test_a_faulty_config_is_refused_with_its_place(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        loaded(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "references: {corum: [https://me:SECRET@example.org/a]}",
        "references: 'https://me:my SECRET@example.org/a'",
        "references: {'https://example.org/a?token=SECRET': 1}",
        f"references:\n  corum: https://example.org/{'a' * 80}?token=SECRET: 1",
    ],
)
def test_an_error_in_the_config_shows_no_credentials(tmp_path, text):
    with pytest.raises(InputError, match=r"config\.yaml") as error:
        loaded(tmp_path, text)
    assert "SECRET" not in str(error.value)


def test_values_are_taken_as_people_type_them(tmp_path):
    config = loaded(tmp_path, "network: {genes: Expressed}\nmining: {min_heaviness: 5e-1}\nquery:")
    assert config["network"]["genes"] == "expressed"
    assert config["mining"]["min_heaviness"] == 0.5
    assert config["query"] == complete({"datasets": ""})["query"]


def test_text_cells_come_back_as_written_and_never_as_formulas(tmp_path):
    table = pd.DataFrame({"id": ["NA", "", "01", "=1+1", "'=x"], "value": [1, None, 3, 4, 5]})
    write_result(table, tmp_path / "t.tsv")
    assert "\n=" not in (tmp_path / "t.tsv").read_text()
    pd.testing.assert_frame_equal(read_result(tmp_path / "t.tsv", ["id"]), table, check_dtype=False)
