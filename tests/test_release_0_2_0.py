"""A simulated study as release 0.2.0 left it, with a setting and columns that have since gone."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import cospex
from cospex.cli import main


@pytest.fixture
def study(tmp_path):
    inputs = Path(__file__).with_name("release_0_1_0")
    shutil.copytree(inputs, tmp_path / "study", ignore=shutil.ignore_patterns("results"))
    stored = Path(__file__).with_name("release_0_2_0")
    return shutil.copytree(stored, tmp_path / "study", dirs_exist_ok=True)


def test_it_opens_whole_and_can_be_drawn_queried_and_scored(study):
    run = cospex.open_run(study)
    for name in ("families", "splicing/families", "expression/families", "splicing/members"):
        stored = pd.read_csv(study / f"results/{name}.tsv", sep="\t").dropna(axis=1)
        pd.testing.assert_frame_equal(run.tables[name][list(stored)], stored, check_dtype=False)
    assert run.expression["near_chance"][1] and run.expression["stability"].isna().all()
    assert run.plot.heat_map("S1").axes and run.plot.network("G1").axes
    assert run.plot.levels("S1").axes and set(run.members["rises"]) == {""}
    assert "F1" in cospex.query(run, run.members["id"][0], shuffles=19).overlaps["family"].tolist()
    verdicts = cospex.score(run, study / "held_out.tsv", draws=199).families.set_index("family")
    assert verdicts["replicates"][["F1", "S1", "G1"]].all()


def test_its_removed_setting_stops_a_new_run_but_no_query(study, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments)))

    assert "unknown key `programmes.broad_size`" in run("check", study).output
    assert run("query", study, "G00001", "--shuffles", 19, "--out", tmp_path / "out").exit_code == 0
