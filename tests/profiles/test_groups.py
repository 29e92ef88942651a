from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from profiles.indexed import index
from tool_files.written import expression, save, sheet, tables

from cospex.cli.check import check
from cospex.config import complete
from cospex.profiles.checks.groups import join_groups
from cospex.profiles.checks.shared_samples import COLUMNS, shared_samples
from cospex.profiles.frames import study_from_frames
from cospex.profiles.study import Dataset, Study
from cospex.simulate.modules import Design, simulate

LEVELS = np.random.default_rng(0).uniform(3, 10, (600, 1))


def dataset(name, values, genes=None, group=""):
    genes = np.arange(len(values)) if genes is None else genes
    samples = tuple(f"s{number}" for number in range(values.shape[1]))
    none = np.empty((0, len(samples)))
    return Dataset(name, samples, genes, values[genes], np.arange(0), none, none, group)


def noise(seed, samples, sd=0.6):
    return np.random.default_rng(seed).normal(0, sd, (len(LEVELS), samples))


def pairs(shared):
    return sorted(zip(shared["sample"], shared["other_sample"], strict=True))


@pytest.mark.parametrize(
    "change",
    [
        lambda values: values,
        lambda values: np.log2(2**values * np.arange(1, 9) + 1),
        lambda values: values + noise(5, 1) + noise(6, 8, sd=0.1),
        lambda values: (values - values.mean(1, keepdims=True)) / values.std(1, keepdims=True),
    ],
    ids=["as they are", "renormalised", "requantified", "standardised"],
)
def test_shared_samples_are_found_by_their_values(change):
    first = LEVELS + noise(1, 12)
    second = change(np.column_stack([LEVELS + noise(2, 3), first[:, [9, 7, 5, 3, 1]]]))
    both = dataset("a", first), dataset("b", second, np.arange(0, 600, 2))
    expected = [("s1", "s7"), ("s3", "s6"), ("s5", "s5"), ("s7", "s4"), ("s9", "s3")]
    assert pairs(shared_samples(both)) == expected
    assert (
        pairs(shared_samples(both[:1], [dataset("c", LEVELS + noise(3, 6)), both[1]])) == expected
    )


def test_one_sample_is_found_among_those_of_another_tissue():
    first = LEVELS + noise(1, 8, sd=0.2)
    second = np.column_stack([LEVELS + noise(2, 1, sd=2) + noise(3, 7), first[:, 2]])
    assert pairs(shared_samples([dataset("a", first), dataset("b", second)])) == [("s2", "s7")]


@pytest.mark.parametrize(
    "conditions, sd",
    [(np.zeros((1, 8)), 0.05), (noise(9, 2, 2).repeat(4, 1), 0.05), (noise(9, 8, 1), 0.3)],
    ids=["one cell line", "treated replicates", "each tissue once"],
)
def test_alike_samples_of_the_same_names_are_not_shared(conditions, sd):
    alike = [dataset(str(seed), LEVELS + conditions + noise(seed, 8, sd)) for seed in range(4)]
    assert shared_samples(alike).empty


def test_simulated_datasets_and_relabelled_copies_share_nothing():
    datasets = simulate(Design(genes=300, exons=300, modules=5, decoys=0), 2).study.datasets
    control = replace(datasets[0], name="control", expression=datasets[0].expression[::-1])
    assert shared_samples([*datasets, control]).empty


def test_groups_are_joined_transitively_in_any_order():
    stated = {"a": "Lab  One", "b": " lab one", "c": "", "d": "x", "e": "", "f": "", "g": ""}
    datasets = [dataset(name, LEVELS, group=group) for name, group in stated.items()]
    datasets.append(dataset("h", LEVELS, group="e"))
    shared = pd.DataFrame([(x, "", y, "") for x, y in ("bc", "cd", "ef")], columns=COLUMNS)
    joined = join_groups(datasets, shared)
    assert [each.group for each in joined] == ["Lab One+x"] * 4 + ["e+", "e+", "", "e"]
    assert Study(None, joined).groups.tolist() == [0, 0, 0, 0, 1, 1, 2, 3]
    backwards = join_groups(datasets[::-1], shared[::-1])
    assert [each.group for each in backwards[::-1]] == [each.group for each in joined]


def test_frames_of_few_genes_are_grouped():
    values = [pd.DataFrame((LEVELS + noise(seed, 9))[:20]) for seed in (1, 2)]
    frames = {"a": values[0], "b": values[1], "c": values[0].iloc[:, 1:]}
    study = study_from_frames(frames, None, None, complete({"datasets": ""}))
    assert study.groups.tolist() == [0, 1, 0]


def test_parts_inherit_the_group_and_count_their_fitted_terms(folder):
    rows = pd.read_csv(sheet(expression), sep="\t").assign(Group=["Lab", "", "lab ", ""])
    samples = pd.DataFrame({"sample": [f"s{number:03d}" for number in range(12)]})
    split = samples.assign(source="simulated_000", dataset=["x"] * 6 + ["y"] * 6)
    adjusted = samples.assign(
        dataset="simulated_001", factor_batch=[1, 2, 3] * 4, covariate_twin=[0, 1, 0] * 4
    ).assign(covariate_age=np.arange(12) ** 2)
    found = index(
        save(rows, "datasets.tsv", index=False),
        samples=save(pd.concat([split, adjusted]), "samples.tsv", index=False, na_rep=""),
    )
    assert found.datasets["group"].tolist() == ["", "lab", "", "lab", "lab"]
    assert [each.fitted_terms for each in found.study.datasets] == [3, 0, 0, 0, 0]


def test_check_names_the_group_and_the_shared_columns(folder):
    Path("config").mkdir()
    Path("config/config.yaml").write_text(f"datasets: {sheet(expression)}\n")
    again = tables()["simulated_000"].genes.iloc[:, 4:].add_prefix("GSM_")
    save(again, "simulated_003.genes.tsv")
    result = CliRunner().invoke(check, ["."])
    assert result.exit_code == 0
    assert "counts as one dataset: simulated_000, simulated_003." in result.output
    assert "share 8 samples, by their values: s004 = GSM_s004, s005" in result.output


def named(values, name, form):
    return dataset(name, values).changed(samples=tuple(map(form.format, range(values.shape[1]))))


@pytest.mark.parametrize(
    "ours, theirs, count",
    [("TCGA-AB-{:04d}-01A", "TCGA.AB.{:04d}", 6), ("GSM100{}", "GSM100{}", 6), ("s{}", "S{}", 20)],
)
def test_a_cohort_measured_twice_is_found_by_names_and_values(ours, theirs, count):
    cohort = LEVELS + noise(1, count)
    first, again = named(cohort, "a", ours), named(cohort + noise(2, count, 0.4), "b", theirs)
    assert pairs(shared_samples([first, again])) == sorted(
        zip(first.samples, again.samples, strict=True)
    )
    assert shared_samples([first, named(LEVELS + noise(3, count), "b", theirs)]).empty


def test_one_design_under_the_same_numbers_is_no_cohort_twice():
    design = LEVELS + noise(9, 12, 1).repeat(2, 1)
    assert shared_samples([dataset(str(n), design + noise(n, 24, 0.3)) for n in range(2)]).empty


def test_check_says_why_one_dataset_gives_nothing(folder):
    Path("config").mkdir()
    rows = pd.read_csv(sheet(expression), sep="\t")
    Path("config/config.yaml").write_text(f"datasets: {save(rows[:1], 'one.tsv', index=False)}\n")
    output = CliRunner().invoke(check, ["."]).output
    assert "only one dataset. A finding must recur in 2" in output and "signatures.tsv" in output
    assert "No problems found" not in output
