import hashlib
import shutil
import zipfile
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from studies import cospex

from cospex.associations.numbered_cores import find_cores, typed
from cospex.associations.sample_scores import sample_scores
from cospex.config import load_config
from cospex.errors import InputError
from cospex.kinds import EXPRESSION, FAMILIES, KINDS, SPLICING
from cospex.mining.results import read_results
from cospex.networks.build import build_stack
from cospex.paths import DEFAULT_PATHS
from cospex.profiles.study import Nodes, Study
from cospex.report.formats import bed_lines, score_rows
from cospex.report.reading import read_findings
from cospex.report.steps import write_exports
from cospex.report.study_charts import scores_chart
from cospex.runtime.files import read_result, write_result


@pytest.fixture(scope="module")
def exports(odd_study):
    write_exports(read_findings(odd_study.folder, odd_study.config), FAMILIES, odd_study.folder)
    return odd_study.folder / "results/exports"


def test_an_events_type_shows_in_its_name_once():
    names = [typed(*event) for event in (("e1", "SE"), ("e1", "RI"), ("G:RI:1:5-9", "RI"))]
    assert names == ["e1", "e1|RI", "G:RI:1:5-9"]


def cells(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]


def test_sample_scores_are_written_as_any_table_is(exports, odd_study, tmp_path):
    findings = read_findings(odd_study.folder, odd_study.config)
    scores = findings.sample_scores(FAMILIES, "exons").copy()
    write_result(scores, tmp_path / "plain.tsv")
    assert (exports / "sample_scores.exons.tsv").read_text() == (tmp_path / "plain.tsv").read_text()
    scores.loc[0, "F1"] = np.nan
    assert list(score_rows(scores))[1][2] == ""


def test_gmt_has_each_cores_genes_and_class(exports, odd_study):
    rows = cells(exports / "cores.gmt")
    genes = odd_study.results.families["genes"].str.split(",")
    assert [row[2:] for row in rows] == [[f"'{gene}" for gene in own] for own in genes]
    assert rows[0][:2] == ["F1", "significant_follows_host;q=0.01"]


def test_bed_counts_from_zero_and_has_no_spaces(exports, odd_study):
    rows = cells(exports / "exons.bed")
    exons = sorted(exon for module in odd_study.modules for exon in module.exons)
    assert [(row[0], int(row[1]), int(row[2]), row[5]) for row in rows] == [
        ("chr1", 1000 * exon + 100, 1000 * exon + 200, "-") for exon in exons
    ]
    assert all(len("\t".join(row).split()) == 6 for row in rows)


def test_bed_leaves_out_exons_without_coordinates(odd_study):
    nodes = odd_study.study.nodes
    unplaced = Nodes(nodes.genes, nodes.exons.assign(chrom="", start=0, end=0))
    assert not list(bed_lines(find_cores(odd_study.study, odd_study.results), unplaced))


def test_graphml_has_the_mean_weights_and_the_host_links(exports, odd_study):
    assert {path.stem for path in (exports / "networks").iterdir()} == {"F2", "F1", "F3"}
    graph = nx.read_graphml(exports / "networks/F1.graphml")
    study, module = odd_study.study, odd_study.modules[0]
    genes, exons = study.nodes.genes["id"], study.nodes.exons["id"]
    links = {frozenset(pair) for *pair, kind in graph.edges(data="interaction") if kind == "host"}
    assert links == {
        frozenset((f"gene:{genes[study.nodes.hosts[exon]]}", f"exon:{exons[exon]}"))
        for exon in module.exons
    }
    stack = build_stack(study, "genes", odd_study.config["network"], starts=False)
    active = [k for k in module.gene_datasets if k < len(study.datasets)]
    for a, b in combinations(module.genes, 2):
        weight = stack.weights(np.array([a, b]), active)[:, 0, 1].mean()
        edge = graph.get_edge_data(f"gene:{genes[a]}", f"gene:{genes[b]}", {"weight": 0})
        assert edge["weight"] == pytest.approx(weight * (weight >= 0.4), abs=1e-4)


def test_programmes_are_exported_as_families_are(planted, tmp_path):
    config = planted.config | {"mining": planted.config["mining"] | {"max_size": 4}}
    for kind in (SPLICING, EXPRESSION):
        write_exports(replace(planted, config=config), kind, tmp_path)
    splicing, expression = (tmp_path / f"results/{k.name}/exports" for k in (SPLICING, EXPRESSION))
    events, nodes = planted.named("S2").core.layers["exons"].nodes, planted.study.nodes
    assert cells(splicing / "cores.gmt")[1][2:] == nodes.genes["id"][nodes.hosts[events]].tolist()
    assert cells(splicing / "sample_scores.exons.tsv")[0][2:] == ["S1", "S2", "S3", "S4"]
    assert not (expression / "exons.bed").read_text()
    graph = nx.read_graphml(splicing / "networks/S2.graphml")
    keys = [f"exon:{name}" for name in nodes.exons["id"][events]]
    assert list(graph) == keys and graph.graph["q_value"] == 0.05
    assert {node for node, degree in graph.degree if degree} == set(keys[:4])


def test_a_run_of_the_first_release_is_read_whole(tmp_path):
    folder = Path(__file__).parents[1] / "release_0_1_0"
    findings = read_findings(folder, load_config(folder))
    assert findings.kinds == [FAMILIES] and findings.named("F1").about.title
    write_exports(findings, FAMILIES, tmp_path)
    genes = findings.results[FAMILIES].families["genes"][0].split(",")
    assert cells(tmp_path / "results/exports/cores.gmt")[0][2:] == genes
    assert len(scores_chart(findings, FAMILIES).panels) == 1


def test_sample_scores_are_signed_means_of_standard_values(exports, odd_study):
    path = exports / "sample_scores.exons.tsv"
    table = read_result(path, ["dataset", "sample"]).set_index(["dataset", "sample"])
    members = odd_study.results.members.query("family == 'F2' and layer == 'exon'")
    for dataset in odd_study.datasets[:4]:
        values = pd.DataFrame(dataset.inclusion.T, dataset.samples, odd_study.nodes.exons["id"])
        standard = ((values - values.mean()) / values.std(ddof=0))[members["id"]]
        expected = (standard * members["sign"].to_numpy()).mean(axis=1)
        found = table.loc[dataset.name, "F2"][list(dataset.samples)]
        np.testing.assert_allclose(found, expected, atol=1e-4)
    assert all(cell.startswith("'=") for row in cells(path)[1:] for cell in row[:2])


def test_a_dataset_without_a_familys_members_has_no_score(odd_study):
    study, first = odd_study.study, odd_study.study.datasets[0]
    kept = ~np.isin(first.genes, odd_study.modules[0].genes)
    lacking = replace(first, genes=first.genes[kept], expression=first.expression[kept])
    cores = find_cores(study, odd_study.results)
    table = sample_scores(Study(study.nodes, (lacking,)), cores, "genes")
    assert table["F1"].isna().all() and table["F2"].notna().all()


def test_families_of_another_run_are_refused(odd_study):
    members = odd_study.results.members.assign(id="stranger")
    with pytest.raises(InputError, match="`stranger`.*Run the workflow again"):
        find_cores(odd_study.study, replace(odd_study.results, members=members))


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_the_workflow_writes_every_export(example_study, kind):
    home = example_study / DEFAULT_PATHS.home(kind)
    exports, results = home / "exports", read_results(home)
    for name in ("scores", "activity", "folds"):
        assert ElementTree.parse(exports / f"figures/{name}.svg").getroot().tag.endswith("svg")
        assert "Simulated data" in (exports / f"figures/{name}.svg").read_text(encoding="utf-8")
        assert (exports / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")
    first = results.members[results.members["family"] == f"{kind.prefix}1"]
    symbols = first["symbol"][first["layer"] == ("exon" if kind == SPLICING else "gene")]
    assert cells(exports / "cores.symbols.gmt")[0][2:] == symbols.tolist()
    assert len(cells(exports / "exons.bed")) == results.families["n_exons"].sum()
    assert len(list(exports.glob("networks/*.graphml"))) == len(results.families)


def test_the_workflow_lists_its_inputs_checksums(example_study):
    exports = example_study / "results/exports"
    listing = (exports / "inputs.sha256").read_text(encoding="utf-8").splitlines()
    digests = dict(line.split("  ")[::-1] for line in listing)
    for name in ("config/datasets.tsv", "results/example/references/go.obo"):
        assert digests[name] == hashlib.sha256((example_study / name).read_bytes()).hexdigest()


def test_snakemakes_own_report_holds_the_page(example_study, tmp_path):
    study = shutil.copytree(example_study, tmp_path / "study")
    done = cospex("run", study, "--report", tmp_path / "report.zip")
    assert done.returncode == 0, done.stderr[-3000:]
    with zipfile.ZipFile(tmp_path / "report.zip") as archive:
        held = {name.rpartition("/")[2] for name in archive.namelist() if "/data/" in name}
    assert {"report.html", "scores.svg", "cores.gmt"} <= held
    assert not any(name.startswith("sample_scores") for name in held)
