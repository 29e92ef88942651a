import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from click.testing import CliRunner
from profiles.indexed import assert_same
from tool_files.written import gtf, matrix, ready, salmon, save, sheet, suppa, tables

from cospex.cli.check import check
from cospex.config import defaults, load_config
from cospex.networks.steps import write_networks
from cospex.paths import DEFAULT_PATHS, STUDY_FILE
from cospex.profiles import steps
from cospex.profiles.checks import limits
from cospex.profiles.inputs import require_inputs
from cospex.profiles.study import load_study
from cospex.runtime import resources as costs
from cospex.runtime.files import read_result
from cospex.runtime.job import Job
from cospex.runtime.manifest import Manifest


@pytest.fixture
def study(folder):
    Path("config").mkdir()
    text = f"datasets: {sheet(matrix, matrix, salmon, suppa)}\nannotation: {gtf()}\n"
    Path("config/config.yaml").write_text(text)
    return folder


def free_disk(monkeypatch, free):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))


def run_steps():
    config = load_config(".")
    steps.write_catalogue("genes.gtf", "ratio", DEFAULT_PATHS.catalogue)
    steps.write_profiles(Job(DEFAULT_PATHS, Manifest("results")), require_inputs(config), config)


def test_a_sound_study(study, monkeypatch):
    monkeypatch.chdir(study.parent)
    result = CliRunner().invoke(check, [study.name])
    assert result.exit_code == 0
    assert "simulated_002 12 salmon 100% 120 140" in " ".join(result.output.split())
    assert "120 genes and 140 exons" in result.output
    assert "Time:   about" in result.output and not (study / "results").exists()


def test_all_problems_come_at_once(study):
    Path("simulated_000.tsv").unlink()
    save(tables()["simulated_001"].transcripts.iloc[:, :4], "simulated_001.tsv")
    with Path("config/config.yaml").open("a") as config:
        config.write("references: {corum: complexes.txt}\n")
    result = CliRunner().invoke(check, [str(study)])
    assert result.exit_code == 1
    for part in ("000.tsv does not exist", "has 4 samples", "complexes.txt does not", "salmon"):
        assert part in result.output


def test_references_are_read_and_compared_with_the_study(study):
    Path("sets.gmt").write_text("set\t\t" + "\t".join(f"OTHER{n}" for n in range(30)) + "\n")
    with Path("config/config.yaml").open("a") as config:
        config.write(
            "references: {gene_sets: {mine: sets.gmt}, tf_motifs: jaspar.txt, "
            "corum: 'https://example.invalid/complexes.txt'}\n"
        )
    result = CliRunner().invoke(check, [str(study)])
    assert result.exit_code == 1
    assert "cospex: sets.gmt" in result.output
    assert "`tf_motifs` will be skipped. It needs references.genome" in result.output
    assert "complexes.txt is not checked yet" in result.output


@pytest.mark.parametrize("kind", limits.LIMITS)
def test_a_study_past_a_limit_is_refused(study, monkeypatch, kind):
    monkeypatch.setitem(limits.LIMITS, kind, 3)
    assert f"{kind}; the limit is 3" in CliRunner().invoke(check, [str(study)]).output


def refusal(study, *options):
    result = CliRunner().invoke(check, [str(study), *options])
    assert result.exit_code == 1
    return result.output


def test_the_disk_is_held_to_the_true_size_and_stored_files_make_way(study, monkeypatch):
    run_steps()
    write_networks(Job(DEFAULT_PATHS, Manifest("results")), defaults("network"))
    config = load_config(".")
    estimated = costs.estimated_costs(require_inputs(config), config, [])
    needed = costs.counted_costs(estimated, load_study(STUDY_FILE, None).datasets).disk
    free_disk(monkeypatch, 0)
    assert costs.free_disk("results") == pytest.approx(needed, rel=0.25)
    shutil.rmtree("results")
    assert re.search(r"need [1-9][\d.]+ kB of disk in results, and 0.0 kB is free", refusal(study))


def test_what_cannot_fit_is_refused_before_a_table_is_read(study, monkeypatch):
    sheet(ready)
    monkeypatch.delattr("cospex.profiles.checkup.load_profile")
    assert "GB of memory, and there is 0.1 GB" in refusal(study, "--memory", "0.1")
    monkeypatch.setitem(limits.LIMITS, "exons", 100)
    assert "exons; the limit is 100" in refusal(study)


def test_rows_that_will_be_dropped_do_not_count_against_a_limit(study, monkeypatch):
    def write(name, data):
        flat = pd.DataFrame(
            0.5, data.inclusion.index.str.replace("-", "-9"), data.inclusion.columns
        )
        return ready(name, data) | {
            "inclusion": save(pd.concat([data.inclusion, flat]), f"{name}.psi")
        }

    sheet(write)
    monkeypatch.setitem(limits.LIMITS, "exons", 150)
    assert CliRunner().invoke(check, [str(study)]).exit_code == 0


def test_a_job_takes_as_many_workers_as_help_and_fit():
    cost = costs.Cost(each=1e9, parallel=1000, most=8)
    assert [cost.workers(*room) for room in ((4, 1e12), (99, 1e12), (8, 4e9), (8, 1))] == [
        4,
        8,
        3,
        1,
    ]
    assert costs.Cost(parallel=1, most=8).workers(8, 1e12) == 1


def test_the_jobs_write_the_study(study, reference):
    run_steps()
    assert_same(load_study(STUDY_FILE), reference)
    exon = read_result("results/profiles/exons.tsv", ["chrom"]).iloc[0]
    assert exon["id":"strand"].tolist() == [
        "ENSG00000:1:10500-10599",
        "ENSG00000",
        "SYM0",
        "1",
        10_500,
        10_599,
        "+",
    ]
