import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from jobs import prepare
from profiles.indexed import assert_same
from tool_files.written import gtf, matrix, salmon, save, sheet, suppa, tables

from cospex.cli.check import check
from cospex.config import load_config
from cospex.errors import InputError
from cospex.networks.estimate import estimate
from cospex.paths import STUDY_FILE
from cospex.profiles.checks import limits
from cospex.profiles.study import load_study
from cospex.runtime.files import read_result
from cospex.runtime.resources import Need


@pytest.fixture
def study(folder):
    Path("config").mkdir()
    text = f"datasets: {sheet(matrix, matrix, salmon, suppa)}\nannotation: {gtf()}\n"
    Path("config/config.yaml").write_text(text)
    return folder


def free_disk(monkeypatch, free):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))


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


def test_the_disk_is_estimated_and_no_estimate_refuses_a_study(study, monkeypatch):
    prepare(config := load_config("."))
    files = [*Path("results/networks").iterdir(), *Path("results/profiles/datasets").iterdir()]
    expected = estimate(load_study(STUDY_FILE, None), config).disk
    assert sum(file.stat().st_size for file in files) == pytest.approx(expected, rel=0.25)
    assert "may not fit" not in CliRunner().invoke(check, [str(study)]).output
    results = [CliRunner().invoke(check, [str(study), "--memory", "0.1"])]
    free_disk(monkeypatch, 0)
    results.append(CliRunner().invoke(check, [str(study)]))
    assert all(each.exit_code == 0 and "may not fit" in each.output for each in results)


def test_a_dataset_past_a_limit_is_refused_before_its_networks(study, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "exons", 100)
    with pytest.raises(InputError, match="exons; the limit is 100"):
        prepare(load_config("."))
    assert not Path("results/networks").exists()


def test_a_job_takes_as_many_workers_as_fit():
    rooms = (4, 1e12), (8, 4e9), (8, 1)
    assert [Need(each=1).workers(1e9, *room) for room in rooms] == [4, 3, 1]


def test_the_jobs_write_the_study(study, reference):
    prepare(load_config("."), networks=False)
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
