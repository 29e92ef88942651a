import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from report.finished import build_networks, write_datasets

from cospex.cli.score import score
from cospex.kinds import KINDS
from cospex.mining.pipeline import mine
from cospex.mining.results import write_results
from cospex.networks.build import build_stack
from cospex.paths import DEFAULT_PATHS, SETTINGS_FILE, STUDY_FILE
from cospex.profiles.study import Nodes, Study, load_study
from cospex.runtime.files import read_result
from cospex.runtime.settings import settings_to_record, write_settings


@pytest.fixture
def run(odd_study, tmp_path):
    folder = shutil.copytree(odd_study.folder, tmp_path / "study")

    def run(datasets, nodes=odd_study.nodes, coupled=True, out=tmp_path / "out"):
        write_datasets(folder, nodes, datasets, "new.tsv", coupled)
        return invoke(folder, folder / "new.tsv", "--out", out)

    return run


def invoke(*arguments):
    return CliRunner().invoke(score, [*map(str, arguments), "--draws", "199"])


def read(tmp_path, name="replication"):
    return read_result(tmp_path / f"out/{name}.tsv", ["family", "dataset", "sample"])


def test_planted_families_replicate_in_held_out_datasets(run, odd_study, tmp_path):
    held_out = odd_study.datasets[4:]
    done = run(held_out)
    assert done.exit_code == 0, done.output
    assert "q ≤ 0.05, follows hosts" in done.output and "1 of 1" in done.output
    assert read(tmp_path)["replicates"].all()
    stack = build_stack(Study(odd_study.nodes, held_out), "exons", odd_study.config["network"])
    expected = np.concatenate([stack.heaviness(module.exons) for module in odd_study.modules])
    activity = read(tmp_path, "replication.datasets")
    np.testing.assert_allclose(activity["exon_heaviness"], expected, atol=1e-3)
    planted = [k in module.gene_datasets for module in odd_study.modules for k in (4, 5)]
    assert activity["active"].tolist() == planted
    samples = [sample for dataset in held_out for sample in dataset.samples]
    assert read(tmp_path, "replication.samples.genes")["sample"].tolist() == samples

    assert run(held_out[::-1]).exit_code == 0
    pd.testing.assert_frame_equal(read(tmp_path, "replication.datasets"), activity)


def test_expression_alone_tests_no_family_and_says_so(run, odd_study, tmp_path):
    done = run(odd_study.datasets[4:], coupled=False)
    assert "No family can be tested for replication" in done.output
    activity = read(tmp_path, "replication.datasets")
    assert activity["exon_p_value"].isna().all()
    assert activity["gene_p_value"].notna().all() and activity["p_value"].isna().all()


def test_a_mined_dataset_is_refused_under_any_name(run, odd_study):
    done = run([replace(odd_study.datasets[0], name="again")])
    assert done.exit_code == 1 and "`again` holds the values of the mined dataset" in done.output


def test_mined_samples_among_new_ones_are_left_out(run, odd_study, tmp_path):
    mined, new = odd_study.datasets[0], odd_study.datasets[4]
    assert run([new]).exit_code == 0
    alone = read(tmp_path, "replication.datasets")
    mixed = replace(
        new,
        samples=(*new.samples, "x", "y", "z"),
        expression=np.hstack([new.expression, mined.expression[:, :3]]),
        inclusion=np.hstack([new.inclusion, mined.inclusion[:, :3]]),
    )
    assert run([mixed]).exit_code == 0
    assert read(tmp_path, "replication.samples.genes")["sample"].tolist() == list(new.samples)
    columns = ["gene_heaviness", "exon_heaviness"]
    np.testing.assert_allclose(read(tmp_path, "replication.datasets")[columns], alone[columns])


def test_the_settings_are_those_of_the_run_and_not_todays_config(run, odd_study, tmp_path):
    used = odd_study.config | {"mining": odd_study.config["mining"] | {"min_heaviness": 0.99}}
    write_settings(settings_to_record(used, ""), tmp_path / "study" / SETTINGS_FILE)
    assert run(odd_study.datasets[4:]).exit_code == 0
    assert read(tmp_path)["replicates"].all()
    assert not read(tmp_path, "replication.datasets")["active"].any()


def test_other_gene_ids_are_refused(run, odd_study):
    genes = odd_study.nodes.genes
    nodes = Nodes(genes.assign(id="other" + genes["symbol"]), odd_study.nodes.exons)
    done = run(odd_study.datasets[4:], nodes, coupled=False)
    assert done.exit_code == 1 and "new.tsv: only 0 of the signatures'" in done.output


def test_an_unfinished_study_and_an_unwritable_folder_are_named(run, odd_study, tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be written" in run(odd_study.datasets[4:], out=tmp_path / "file").output
    (tmp_path / "study/results/families.tsv").unlink()
    assert "families.tsv does not exist. Find" in run(odd_study.datasets[4:]).output


def test_transcripts_are_profiled_as_the_studys_were(example_study, tmp_path):
    """One of the example's tables must give the mined values, and so be known for what it is."""
    table = pd.read_csv(example_study / "results/example/simulated_001.tsv", sep="\t")
    table.iloc[:, :-1].to_csv(tmp_path / "fewer.tsv", sep="\t", index=False)
    (tmp_path / "new.tsv").write_text(f"dataset\ttranscripts\nfewer\t{tmp_path / 'fewer.tsv'}\n")
    done, count = invoke(example_study, tmp_path / "new.tsv", "--out", tmp_path), table.shape[1] - 2
    assert f"mined dataset `simulated_001` in {count} of its {count} samples" in done.output


def test_transcripts_meet_a_study_of_matrices_once_it_names_an_annotation(example_study, tmp_path):
    """Its events have no coordinates, so only the genes can meet."""
    example = example_study / "results/example"
    whole = load_study(example_study / STUDY_FILE, None)
    nodes = replace(
        whole.nodes, exons=whole.nodes.exons.assign(id=lambda t: "e" + t.index.astype(str))
    )
    study, config = build_networks(tmp_path, nodes, whole.datasets[1:3], placed=False)
    for kind in KINDS.values():
        found = mine(study, config | {"significance": {"shuffles": 0}}, kind)
        write_results(found, tmp_path / DEFAULT_PATHS.home(kind))
    (tmp_path / "new.tsv").write_text(
        f"dataset\ttranscripts\nnew\t{example / 'simulated_003.tsv'}\n"
    )
    arguments = tmp_path, tmp_path / "new.tsv", "--out", tmp_path / "out"
    assert "--annotation" in invoke(*arguments).output
    write_settings(settings_to_record(config, ""), tmp_path / SETTINGS_FILE)
    with (tmp_path / "config/config.yaml").open("a") as file:
        file.write(f"annotation: {example / 'genes.gtf'}\n")
    done = invoke(*arguments)
    assert done.exit_code == 0, done.output
    assert read(tmp_path, "expression/replication")["replicates"].any()
