"""What `query` and `score` make of a run whose files have changed since."""

import os
import shutil

import pytest
from click.testing import CliRunner

from cospex.cli import main
from cospex.errors import InputError
from cospex.mining.results import read_results
from cospex.notebook import score
from cospex.paths import DEFAULT_PATHS
from cospex.profiles.changed_inputs import staleness
from cospex.query.networks import open_study
from cospex.report.provenance import write_checksums
from cospex.simulate.example import write_simulation

TABLE = "data/simulated_000.tsv"


def append(path, text):
    path.write_text(path.read_text() + text)


def test_readers_warn_of_changed_inputs_and_keep_an_edited_answer(finished, design, tmp_path):
    (finished / "results").rename(finished / "other")
    write_simulation(design, 2, finished / "new")
    (finished / "new.tsv").write_text("dataset\ttranscripts\nnew\tnew/simulated_000.tsv\n")
    append(finished / TABLE, "\n")
    gene = read_results(finished / "other").members["id"][0]
    for table, command in {
        "members.tsv": ["query", finished, gene, "--plain", "--shuffles", 1],
        "replication.tsv": ["score", finished, finished / "new.tsv", "--draws", 19],
    }.items():
        arguments = list(map(str, [*command, "--results", "other", "--out", tmp_path / "out"]))
        done = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert done.exit_code == 0 and TABLE in done.stderr and "out of date" in done.stderr
        append(tmp_path / "out" / table, "my note\n")
        CliRunner().invoke(main, arguments, catch_exceptions=False)
        (kept,) = tmp_path.glob(f"out/kept/*/{table}")
        assert kept.read_text() == (tmp_path / "out" / table).read_text() + "my note\n"


def test_a_changed_sheet_or_another_annotation_is_named(finished):
    assert staleness(finished, DEFAULT_PATHS) is None
    append(finished / "config/datasets.tsv", "\n")
    config = finished / "config/config.yaml"
    config.write_text(config.read_text().replace("genes.gtf", "newer.gtf"))
    assert "made: config/datasets.tsv, data/newer.gtf. " in staleness(finished, DEFAULT_PATHS)


def test_a_run_without_a_manifest_opens_and_is_judged_by_its_checksums(finished, monkeypatch):
    monkeypatch.chdir(finished)
    shutil.rmtree("results/.manifest")
    inputs = ["config/datasets.tsv", "data/genes.gtf", TABLE, "data/simulated_001.tsv"]
    write_checksums(inputs, finished / DEFAULT_PATHS.checksums)
    assert open_study(finished).datasets == ["d0", "d1"]
    assert staleness(finished, DEFAULT_PATHS) is None
    append(finished / TABLE, "\n")
    assert TABLE in staleness(finished, DEFAULT_PATHS)


@pytest.mark.parametrize("name", ["profiles/study.npz", "families.tsv", "members.tsv"])
def test_a_truncated_file_is_refused_with_the_command_that_mends_it(finished, name):
    path = finished / "results" / name
    os.truncate(path, path.stat().st_size - 40)
    with pytest.raises(InputError, match=f"{name} is damaged.*cospex run"):
        score(finished, "new.tsv")
    if name != "members.tsv":
        with pytest.raises(InputError, match=f"{name} is damaged.*cospex run"):
            open_study(finished)
