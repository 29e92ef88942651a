"""The enrichment rules alone, on families made by hand."""

import subprocess
import sys

import pandas as pd
import pytest
import yaml
from enrichment.made import make_nodes, make_results, with_login, write

from cospex.enrichment.tables import COLUMNS, read_enrichment
from cospex.kinds import KINDS
from cospex.mining.results import write_results
from cospex.paths import DEFAULT_PATHS, ROOT, STUDY_FILE
from cospex.profiles.study import Study, save_study

CORE = list(range(0, 600, 100))


@pytest.fixture
def run(tmp_path):
    nodes = make_nodes()
    save_study(Study(nodes, ()), tmp_path / STUDY_FILE)
    for kind, core in zip(KINDS.values(), (CORE, ([], CORE), (CORE, [])), strict=True):
        write_results(make_results(nodes, [core]), tmp_path / DEFAULT_PATHS.home(kind))
    write(
        tmp_path / "Snakefile",
        *(
            f"include: {str(ROOT / 'workflow/rules' / name)!r}"
            for name in ("common.smk", "guard.smk", "resources.smk")
        ),
        "LAYERS = ('genes', 'exons')",
        "from cospex.kinds import KINDS",
        "MINED_TABLES = {kind: {'': PATHS.table('families', kind)} for kind in KINDS.values()}",
        f"include: {str(ROOT / 'workflow/rules/enrichment.smk')!r}",
    )
    (tmp_path / "config").mkdir()

    def snakemake(**config):
        write(tmp_path / "config/config.yaml", yaml.safe_dump({"datasets": "unused", **config}))
        command = [sys.executable, "-m", "snakemake", "--cores", "1", "enrich"]
        # The jobs' scripts stay, as after a kill.
        command.append("--skip-script-cleanup")
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return snakemake


def read(study, name):
    return pd.read_csv(study / "results/enrichment" / f"{name}.tsv", sep="\t")


def test_without_references_the_tables_have_their_headers(run, tmp_path):
    done = run()
    assert done.returncode == 0, done.stderr
    for name in COLUMNS.keys() - {"pairs"}:
        assert read(tmp_path, name).empty and list(read(tmp_path, name)) == COLUMNS[name]


def test_a_missing_reference_is_named(run):
    done = run(references={"corum": "typo.txt"})
    assert done.returncode != 0
    assert "typo.txt does not exist" in done.stdout + done.stderr


def test_an_address_is_fetched_once_and_its_credentials_are_kept_nowhere(run, served, tmp_path):
    folder, address = served
    gmt = write(folder / "private.gmt", ["planted", "", *(f"SYM{gene}" for gene in CORE)])
    references = {"gene_sets": {"own": with_login(f"{address}/private.gmt")}}
    first = run(references=references)
    assert first.returncode == 0, first.stderr
    for kind in KINDS.values():
        found = read_enrichment(tmp_path / DEFAULT_PATHS.home(kind)).enriched["own"]
        assert found[["term", "overlap"]].to_numpy().tolist() == [["planted", 6]]
    assert "SECRET" not in first.stdout + first.stderr
    for path in tmp_path.rglob("*"):
        if path.is_file() and path.name != "config.yaml":
            assert b"SECRET" not in bytes(path) + path.read_bytes(), path

    gmt.unlink()
    again = run(references=references, enrichment={"min_overlap": 7})
    assert again.returncode == 0, again.stderr
    assert read(tmp_path, "summary")["enriched"].tolist() == [0]
