import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from profiles.indexed import assert_same
from tool_files.written import gtf, matrix, salmon, save, sheet, suppa, tables

from cospex.cli.check import check
from cospex.config import load_config
from cospex.errors import InputError
from cospex.files import read_result
from cospex.job import Job
from cospex.manifest import Manifest
from cospex.paths import DEFAULT_PATHS, STUDY_FILE
from cospex.profiles import limits, steps
from cospex.profiles.inputs import require_inputs
from cospex.profiles.study import load_study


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
    assert not (study / "results").exists()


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


def test_stored_networks_are_not_counted_twice(folder, reference, monkeypatch):
    shapes = [v.shape for d in reference.datasets for v in (d.expression, d.inclusion)]
    store = sum(limits.network_bytes(*shape) for shape in shapes)
    free_disk(monkeypatch, store - 1)
    with pytest.raises(InputError, match="of disk"):
        limits.check_fit(reference, "sheet")
    Path("results/networks").mkdir(parents=True)
    Path("results/networks/simulated_000.genes.net").write_bytes(bytes(120**2))
    limits.check_fit(reference, "sheet")
    assert limits.study_needs(reference).new_disk == store - 120**2


def test_the_jobs_write_the_study_unless_it_cannot_fit(study, reference, monkeypatch):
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
    shutil.rmtree("results")
    free_disk(monkeypatch, 0)
    with pytest.raises(InputError, match="of disk"):
        run_steps()
    assert not Path(STUDY_FILE).exists()
