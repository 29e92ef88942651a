import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from studies import cospex, run, snapshot, tables

from cospex.config import load_config
from cospex.mining.pipeline import mine
from cospex.mining.results import write_results
from cospex.paths import ROOT, STUDY_FILE
from cospex.profiles.study import load_study
from cospex.query.networks import open_study
from cospex.simulate.example import write_simulation


def edit(path, change):
    path.write_text("\n".join(change(path.read_text().splitlines())) + "\n")


def test_cores_shards_and_the_sheets_order_change_no_table(fresh, undisturbed):
    edit(fresh / "config/datasets.tsv", lambda lines: [lines[0], *lines[:0:-1]])
    said = run(fresh, "families", "--config", "significance={shards: 2}", cores=8)
    assert said.count("rule resample:") == said.count("rule further_shuffles:") == 2
    assert tables(fresh) == tables(undisturbed)
    assert len(pd.read_csv(fresh / "results/families.tsv", sep="\t")) >= 2
    (fresh / "results/search/families/resamples.2-of-2.npz").unlink()
    plan = run(fresh, "families", "--dry-run", "--config", "significance={shards: 2}")
    assert plan.count("rule resample:") == 1 and "rule search:" not in plan


def test_the_jobs_give_the_tables_of_a_search_in_memory(undisturbed, tmp_path):
    study = load_study(undisturbed / STUDY_FILE, None)
    write_results(mine(study, load_config(undisturbed)), tmp_path / "results")
    assert tables(tmp_path) == tables(undisturbed)


def test_a_new_dataset_is_the_only_one_read_and_built(finished, design):
    def pieces():
        files = *finished.glob("results/networks/*.net"), *finished.glob("results/profiles/*/*")
        return {path.name: path.stat().st_mtime_ns for path in files}

    write_simulation(design, 1, finished / "new")
    table = pd.read_csv(finished / "new/simulated_000.tsv", sep="\t", index_col=0)
    (table * np.random.default_rng(1).lognormal(0, 1, table.shape)).to_csv(finished / "new.csv")
    edit(finished / "config/datasets.tsv", lambda lines: [*lines, "a\tnew.csv"])
    before = pieces()
    assert "rule catalogue:" not in run(finished, "networks")
    assert dict(pieces().items() - before.items()).keys() == {"a.npz", "a.genes.net", "a.exons.net"}
    assert open_study(finished).datasets == ["a", "d0", "d1"]


def test_inputs_are_known_by_their_content(finished):
    first, second = sorted(finished.glob("data/simulated_*.tsv"))
    first.rename(finished / "aside")
    second.rename(first)
    (finished / "aside").rename(second)
    (finished / "data/genes.gtf").touch()
    # Snakemake's own checksums stop at a size that these files do not reach.
    plan = run(finished, "families", "--dry-run", "--max-checksum-file-size", "0")
    assert plan.count("rule prepare_dataset:") == 2 and "rule catalogue:" not in plan


def test_no_estimate_refuses_a_job_and_a_further_attempt_asks_for_more(finished):
    edit(finished / TABLE, lambda lines: [*lines[:-1], lines[-1] + "oops"])
    said = cospex("run", finished, "networks", "--retries", 1).stderr
    first, second = map(int, re.findall(r"resources: .*\bmem_mb=(\d+)", said))
    assert second == 2 * first
    # The failure has cost the dataset's files, and later ones must not pass for current.
    assert "oops" in cospex("run", finished, "networks", "--resources", "mem_mb=100").stderr


def test_settings_are_not_taken_on_trust_without_snakemakes_records(finished):
    shutil.rmtree(finished / ".snakemake")
    plan = run(finished, "families", "--dry-run", "--config", "mining={min_heaviness: 0.5}")
    assert "rule search:" in plan


def test_an_edit_to_any_file_of_the_package_reruns_every_stage(finished, tmp_path):
    for part in ("lib", "workflow", "scripts", "envs"):
        shutil.copytree(ROOT / part, tmp_path / part, ignore=shutil.ignore_patterns("__pycache__"))
    edit(tmp_path / "lib/cospex/networks/factors.py", lambda lines: [*lines, "EDITED = True"])
    command = [sys.executable, "-m", "snakemake", "-s", tmp_path / "workflow/Snakefile"]
    plan = subprocess.run([*command, "-n", "families"], cwd=finished, capture_output=True).stdout
    for rule in (b"catalogue", b"prepare_dataset", b"index", b"search", b"merge_families"):
        assert b"rule %s:" % rule in plan


def test_the_papers_settings_give_families_without_q_values_in_their_own_folder(
    finished, undisturbed
):
    shutil.copy(ROOT / "config/paper.yaml", finished / "config")
    # The paper's percentile would leave too few of 120 genes.
    everyone = "--config", "profiles={host_percentile: 0}"
    logs = snapshot(finished / "logs")
    said = run(finished, "--configfile", "config/paper.yaml", "families", *everyone)
    assert said.count("rule search:") == 2
    families = pd.read_csv(finished / "results/paper/families.tsv", sep="\t")
    assert len(families) and families["q_value"].isna().all()
    assert f"The results are in {finished / 'results/paper'}" in said
    assert tables(finished) == tables(undisturbed) and snapshot(finished / "logs") == logs
    opened = open_study(finished, results="results/paper").families
    assert opened["q_value"].isna().all() and open_study(finished).families["q_value"].notna().all()


def test_a_gene_only_study_runs_to_its_report(finished):
    said = run(finished, "--config", "network={layers: genes}")
    families = pd.read_csv(finished / "results/families.tsv", sep="\t")
    assert len(families) >= 2 and not families["n_exons"].any()
    assert f"The report is {finished / 'results/report.html'}" in said
    assert not list(finished.glob("results/networks/*.exons.net"))


def test_the_workflow_is_a_module_of_another(fresh, undisturbed):
    (fresh / "config/config.yaml").rename(fresh / "own.yaml")
    (fresh / "Snakefile").write_text(
        'configfile: "own.yaml"\n'
        f"module cospex:\n    snakefile: {str(ROOT / 'workflow/Snakefile')!r}\n    config: config\n"
        "use rule * from cospex as cospex_*\n"
    )
    command = [sys.executable, "-m", "snakemake", "--cores", "2", "cospex_families"]
    (fresh / "results/networks").mkdir(parents=True)
    (fresh / "results/networks/mine.net").write_text("*Vertices 1")
    (fresh / "results/families.tsv").write_text("my own table")
    done = subprocess.run(command, cwd=fresh, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert tables(fresh) == tables(undisturbed)
    assert (fresh / "results/networks/mine.net").read_text() == "*Vertices 1"
    assert [path.read_text() for path in fresh.glob("results/kept/*/*")] == ["my own table"]


TABLE = "data/simulated_000.tsv"


@pytest.mark.parametrize(
    "file, change, cause",
    [
        ("config/datasets.tsv", lambda lines: [*lines, "d9\tgone.tsv"], "gone.tsv does not exist"),
        ("config/config.yaml", lambda lines: [*lines, "seeed: 2"], "unknown key `seeed`"),
        (TABLE, lambda lines: [*lines, lines[1]], "SIMT00000_0"),
        (TABLE, lambda lines: [*lines[:-1], lines[-1] + "oops"], "oops"),
        (TABLE, lambda lines: ["\t".join(line.split("\t")[:6]) for line in lines], "5 samples"),
        (TABLE, lambda lines: [line.replace("SIMT", "NM") for line in lines], "annotation"),
    ],
    ids=["missing file", "unknown key", "duplicate id", "text", "few samples", "other ids"],
)
def test_bad_input_ends_with_its_message_on_the_terminal(finished, file, change, cause):
    edit(finished / file, change)
    done = cospex("run", finished, "--cores", 2, "families")
    message = done.stderr.rpartition("cospex: ")[2].splitlines()[0]
    assert done.returncode != 0 and "Traceback" not in done.stderr
    assert file in message and cause in message
