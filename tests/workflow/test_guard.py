"""Changes to a copy of the finished example."""

import shutil
from dataclasses import replace

import pandas as pd
import pytest
import yaml
from studies import cospex, run

from cospex import InputError, open_run, open_study
from cospex.config import load_config
from cospex.kinds import FAMILIES
from cospex.notebook import score
from cospex.paths import DEFAULT_PATHS, STUDY_FILE
from cospex.profiles.changed_inputs import staleness
from cospex.profiles.study import load_study
from cospex.report.formats import bed_lines, gmt_lines
from cospex.report.reading import read_findings
from cospex.report.steps import write_exports, write_page
from cospex.runtime.manifest import Manifest


@pytest.fixture
def study(example_study, tmp_path):
    return shutil.copytree(example_study, tmp_path / "study")


def test_the_files_of_a_removed_reference_query_and_dataset_go(study):
    config, sheet = study / "config/config.yaml", study / "config/datasets.tsv"
    settings = yaml.safe_load(config.read_text())
    del settings["queries"], settings["references"]["corum"]
    config.write_text(yaml.safe_dump(settings))
    *rows, last = sheet.read_text().splitlines()
    sheet.write_text("\n".join(rows))
    (study / "results/enrichment/mine.tsv").write_text("my own table")
    before = {path for path in study.glob("results/**/[!.]*.*") if ".manifest" not in path.parts}
    gone = ("corum.", "/queries/", f"{last.split()[0]}.genes.", f"{last.split()[0]}.exons.")
    expected = {path for path in before if any(part in str(path) for part in gone)}
    expected.add(study / f"results/profiles/datasets/{last.split()[0]}.npz")

    run(study, "networks")
    assert {path for path in before if not path.exists()} == expected and len(expected) == 12
    assert not list(study.glob("results/queries/*"))


def test_no_reader_joins_the_tables_that_a_partial_run_leaves_behind(study, capsys):
    sheet = study / "config/datasets.tsv"
    sheet.write_text("\n".join(sheet.read_text().splitlines()[:4]))
    run(study, "networks")
    for read in (open_run, lambda study: score(study, "new.tsv")):
        with pytest.raises(InputError, match="families.tsv is of an earlier run.*--cores 2`"):
            read(study)
    assert open_study(study).families is None

    run(study, "families", "--config", "significance={shuffles: 0}")
    opened = open_run(study)
    assert opened.summary.index.str.startswith("F").all() and len(opened.families)
    assert opened.regulators.empty and opened.traits.empty and opened.enrichment.empty
    assert "diagnostics" not in opened.tables and open_study(study).programmes is None
    warning = capsys.readouterr().err
    assert "results/regulators.tsv" in warning and warning.endswith("--cores 2`.\n")


def test_traits_are_left_out_once_a_run_has_had_another_samples_sheet(study):
    sheet, config = study / "results/example/samples.tsv", study / "config/config.yaml"
    (study / "samples.tsv").write_text(sheet.read_text().replace("trait_", "trait_new_"))
    config.write_text(config.read_text().replace("results/example/samples", "samples"))
    assert len(open_run(study).traits) and "made: samples.tsv. " in staleness(study, DEFAULT_PATHS)
    run(study, "families")
    opened = open_run(study)
    assert opened.traits.empty and len(opened.families) and len(opened.splicing)
    assert "results/traits.tsv" in staleness(study, DEFAULT_PATHS)


def test_programmes_of_other_settings_or_without_a_record_are_of_an_earlier_run(study):
    manifest, families = Manifest("results", study), DEFAULT_PATHS.table("families")
    (study / families).touch()
    manifest.record([families], settings="of another seed")
    text = (study / "results/diagnostics.tsv").read_text()
    manifest.clear(["results/diagnostics.tsv"])
    (study / "results/diagnostics.tsv").write_text(text)
    opened = open_run(study)
    assert len(opened.families) and opened.splicing.empty and opened.links.empty
    assert "diagnostics" not in opened.tables


@pytest.mark.parametrize("name", ["regulators.tsv", "splicing/enrichment/go.tsv"])
def test_a_table_that_was_saved_over_the_runs_is_refused(study, name):
    (study / "results/enrichment/mine.tsv").write_text("my own table")
    table = study / "results" / name
    table.write_text(table.read_text().replace("S1\t", "S2\t") + "\n")
    with pytest.raises(InputError, match=f"{name} is damaged or was edited"):
        open_run(study)


def test_a_lost_graph_is_made_again(study):
    (study / "results/splicing/exports/networks/S1.graphml").unlink()
    plan = run(study, "--dry-run")
    assert "rule report_page:" in plan
    assert "rule search:" not in plan


def test_an_address_on_the_command_line_or_in_an_overlay_is_not_logged(study):
    address = "https://me:SECRET@example.org/corum.txt"
    said = run(study, "--dry-run", "--config", f"references={{corum: '{address}'}}")
    logs = "".join(path.read_text() for path in study.glob(".snakemake/log/*"))
    (study / "more.yaml").write_text(f"references:\n  corum: {address}: 1")
    refused = cospex("run", study, "--configfile", "more.yaml").stderr
    assert "rule download_reference:" in said and "more.yaml is not valid YAML" in refused
    assert "SECRET" not in said + logs + refused


def test_exports_replace_only_their_own_graphs(study):
    folder = study / "results/exports/networks"
    (folder / "session.cys").write_text("my session")
    (folder / "F2.graphml").write_text("my layout")
    config = load_config(study)
    config["report"]["drawn_families"] = 1
    write_exports(read_findings(study, config), FAMILIES, study)
    assert sorted(path.name for path in folder.iterdir()) == ["F1.graphml", "session.cys"]
    kept = study.glob("results/kept/*/exports/networks/*")
    assert [path.read_text() for path in kept] == ["my layout"]


@pytest.mark.parametrize("setting", [{"samples": True}, {"samples": False}, {}])
def test_the_page_says_whether_it_holds_samples(study, setting):
    config, shown = load_config(study), setting.get("samples", False)
    config["report"] |= setting
    write_page(read_findings(study, config), study)
    page = (study / "results/report.html").read_text()
    names = [
        name for dataset in load_study(study / STUDY_FILE).datasets for name in dataset.samples
    ]
    assert any(f'"{name}"' in page for name in names) == shown
    assert ("it holds sample names" in page) == shown
    assert ("simulated_000.tsv" in page) == shown


def test_exports_hold_no_formula_and_bed_fields_no_space(example_study):
    findings = read_findings(example_study, load_config(example_study))
    cores, nodes = [finding.core for finding in findings.ranked(FAMILIES)], findings.study.nodes
    names = pd.Series("=1+1", nodes.genes.index).to_numpy()
    assert next(gmt_lines(findings, FAMILIES, names)).endswith("\t'=1+1")
    odd = replace(nodes, exons=nodes.exons.assign(id="my exon", chrom="=a b"))
    fields = next(bed_lines(cores, odd)).split()
    assert len(fields) == 6 and fields[0] == "'=a_b" and fields[3].endswith("|my_exon")
