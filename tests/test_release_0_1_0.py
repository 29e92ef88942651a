"""A simulated study as release 0.1.0 left it, which must open without a rerun."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import cospex
from cospex.cli import main
from cospex.mining.results import COLUMNS, read_results


@pytest.fixture
def study(tmp_path):
    return shutil.copytree(Path(__file__).with_name("release_0_1_0"), tmp_path / "study")


def succeeds(*arguments):
    done = CliRunner().invoke(main, list(map(str, arguments)))
    assert done.exit_code == 0, done.output


def test_its_tables_come_back_whole_with_todays_columns(study):
    results = read_results(study / "results")
    for path in (study / "results").glob("*.tsv"):
        stored, table = pd.read_csv(path, sep="\t"), getattr(results, path.stem)
        assert set(table) == set(COLUMNS[path.stem])
        pd.testing.assert_frame_equal(table[list(stored)].replace("", None), stored, False)
    assert results.families["q_coupling"].equals(results.families["q_value"])
    assert results.families["q_recurrence"].isna().all() and results.scrambled_scores.empty


def test_a_query_finds_its_family_and_changes_nothing(study, tmp_path):
    files = {path: path.read_bytes() for path in study.rglob("*") if path.is_file()}
    genes = read_results(study / "results").families["genes"][0].split(",")
    succeeds("query", study, genes[0], "--shuffles", 19, "--out", tmp_path / "out")
    overlaps = pd.read_csv(tmp_path / "out/overlaps.tsv", sep="\t")
    assert overlaps[["family", "jaccard"]].to_numpy().tolist()[0] == ["F1", 1]
    assert files == {path: path.read_bytes() for path in study.rglob("*") if path.is_file()}


def test_its_family_replicates_in_a_held_out_dataset(study, tmp_path):
    succeeds("score", study, study / "held_out.tsv", "--draws", 199, "--out", tmp_path / "out")
    assert pd.read_csv(tmp_path / "out/replication.tsv", sep="\t")["replicates"][0]


def test_it_opens_as_a_run_that_can_be_shown_drawn_queried_and_scored(study):
    files = {path: path.read_bytes() for path in study.rglob("*") if path.is_file()}
    run = cospex.open_run(study)
    assert run.summary.index.tolist() == ["F1"] and "F1" in run._repr_html_()
    assert run.splicing.empty and run.regulators.empty and run.enrichment.empty
    assert list(run.sample_scores("exons")) == ["dataset", "sample", "F1"]
    assert run.plot.heat_map("F1").axes and run.plot.scores().axes
    answer = cospex.query(run, run.members["id"][0], shuffles=19)
    assert answer.overlaps["family"].tolist() == ["F1"]
    assert cospex.score(run, study / "held_out.tsv", draws=199).families["replicates"][0]
    assert files == {path: path.read_bytes() for path in study.rglob("*") if path.is_file()}
