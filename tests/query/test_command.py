import shutil

import pandas as pd
import pytest
from click.testing import CliRunner

from cospex.cli.query import query
from cospex.config import complete
from cospex.errors import InputError
from cospex.paths import DEFAULT_PATHS
from cospex.query.listed import TABLES, listed_queries
from cospex.query.names import find_nodes
from cospex.query.steps import write_queries


def run(*arguments):
    return CliRunner().invoke(query, list(map(str, arguments)))


def read(folder, name):
    return pd.read_csv(folder / f"{name}.tsv", sep="\t")


def test_the_command_and_the_config_give_the_same_tables(planted, built, tmp_path):
    genes = planted.study.nodes.genes.iloc[planted.coupled[0].genes]
    name = genes["symbol"].iloc[0]
    result = run(built, name, "--out", tmp_path)
    assert result.exit_code == 0 and f"A module of {len(genes)} nodes" in result.output
    assert set(read(tmp_path, "members").query("in_module")["id"]) == set(genes["id"])
    overlaps = read(tmp_path, "overlaps")
    assert overlaps[["family", "n_shared"]].to_numpy().tolist() == [["F2", 4]]
    assert overlaps.at[0, "jaccard"] == pytest.approx(4 / len(genes), abs=1e-5)
    write_queries(built, listed_queries([name]), {"shuffles": 19}, seed=1)
    for file in (f"{table}.tsv" for table in TABLES):
        assert (tmp_path / file).read_text() == (
            built / DEFAULT_PATHS.query(name) / file
        ).read_text()


def test_alpha_and_plain_reach_the_chain(built, tmp_path):
    assert run(built, "G00005", "--out", tmp_path, "--plain", "--alpha", 0.9).exit_code == 0
    members = read(tmp_path, "members")
    assert (
        members.at[0, "score"] == pytest.approx(0.9, abs=0.01) and members["in_module"].sum() == 1
    )


def test_an_earlier_answer_is_replaced_and_no_other_file(built, tmp_path):
    assert [run(built, "G00005", "--out", tmp_path).exit_code for _ in range(2)] == [0, 0]
    other = tmp_path / "other"
    other.mkdir()
    (other / "members.tsv").write_text("family\tid\n")
    assert "is no query's table" in run(built, "G00005", "--out", other).output
    assert (other / "members.tsv").read_text() == "family\tid\n"
    assert "cannot be written" in run(built, "G00005", "--out", tmp_path / "members.tsv").output


def test_unbuilt_networks_name_the_command_that_builds_them(built, tmp_path):
    shutil.copytree(built / "config", tmp_path / "config")
    result = run(tmp_path, "G00005", "--out", tmp_path / "out")
    assert result.exit_code == 1 and f"cospex run {tmp_path} --cores 2 networks" in result.output


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        (["G00005x"], "nearest names are G00005"),
        (["xist"], "filtered out of the networks: constant in 8"),
        (["G00005", "E00001"], "is a gene and `E00001` an exon"),
        (["??"], "Their names look like"),
        ([], "names no node"),
    ],
)
def test_a_name_that_finds_no_node_says_why(built, tmp_path, nodes, message):
    result = run(built, *nodes, "--out", tmp_path)
    assert result.exit_code == 1 and message in result.output


@pytest.mark.parametrize(
    "names",
    [
        ["G00005", "G00009"],
        ["g00009 ", "ensg00000000005.12"],
        ["G00005,G00009"],
        ["G00005,", "G00009", "ENSG00000000009"],
    ],
)
def test_names_as_people_type_them(networks, names):
    layer, numbers = find_nodes({key: each.nodes for key, each in networks.layers.items()}, names)
    assert (layer, numbers.tolist()) == ("genes", [5, 9])


def test_a_symbol_of_two_genes_is_refused(networks):
    twins = networks.layers["genes"].nodes.replace({"G00001": "G00002"})
    with pytest.raises(InputError, match="ENSG00000000001, ENSG00000000002"):
        find_nodes({"genes": twins}, ["G00002"])


def test_the_forms_of_a_listed_query():
    entries = ["RPL8", 6772, ["A", "B"], {"name": "ifn", "nodes": ["C", 1]}, {"nodes": "D"}, "RPL8"]
    assert listed_queries(complete({"datasets": "", "queries": entries})["queries"]) == {
        "RPL8": ["RPL8"],
        "6772": ["6772"],
        "A B": ["A", "B"],
        "ifn": ["C", "1"],
        "D": ["D"],
    }
    with pytest.raises(InputError, match="two are named `a`"):
        listed_queries([{"name": "a", "nodes": "A"}, {"name": "a", "nodes": "B"}])
    with pytest.raises(InputError, match="'nodes' is a required"):
        complete({"datasets": "", "queries": [{"name": "a"}]})
