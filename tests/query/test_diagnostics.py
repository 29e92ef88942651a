from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from cospex.config import defaults
from cospex.networks.build import build_stack
from cospex.networks.matrices import MatrixStack
from cospex.profiles.study import Study
from cospex.query.answer import search_settings
from cospex.query.diagnostics import diagnose, first_component, write_diagnostics
from cospex.query.edge_agreement import edge_agreement
from cospex.query.networks import study_networks
from cospex.simulate.controls import mispaired, scrambled


def random_stack(n_nodes, count):
    upper = np.triu(np.random.default_rng(0).integers(0, 256, (count, n_nodes, n_nodes)), 1)
    tensor = (upper + upper.transpose(0, 2, 1)).astype(np.uint8)
    nodes = np.arange(n_nodes)
    return tensor, MatrixStack(list(tensor), [nodes] * count, nodes)


def test_agreement_is_the_correlation_of_residuals_from_node_effects():
    tensor, stack = random_stack(12, 3)
    first, second = np.triu_indices(12, 1)
    design = np.eye(12)[first] + np.eye(12)[second]
    edges = (tensor[:, first, second].T / 255) ** 4
    residuals = edges - design @ np.linalg.lstsq(design, edges)[0]
    residuals /= residuals.std(axis=0)
    expected = [np.corrcoef(own, residuals.sum(axis=1) - own)[0, 1] for own in residuals.T]
    found = edge_agreement(stack, 1)
    np.testing.assert_allclose(found.correlation, expected, atol=1e-5)
    pairwise = np.where(np.eye(3), np.nan, np.corrcoef(residuals.T))
    np.testing.assert_allclose(found.pairwise, pairwise, atol=1e-5)


def test_z_has_mean_0_and_variance_1_over_all_relabellings():
    _, stack = random_stack(5, 2)
    labels = [np.array([range(5), order]) for order in permutations(range(5))]
    z = [edge_agreement(stack.relabelled(new), 1).z[0] for new in labels]
    assert (np.mean(z), np.var(z)) == pytest.approx((0, 1), abs=1e-4)


def test_first_component_equals_that_of_a_singular_value_decomposition():
    values = np.random.default_rng(0).normal(size=(30, 7))
    standard = (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)
    squares = np.linalg.svd(standard, compute_uv=False) ** 2
    assert first_component(values) == pytest.approx(squares[0] / squares.sum())


def test_an_intact_study_has_no_flag(planted, built, tmp_path):
    write_diagnostics(built, 1, tmp_path / "diagnostics.tsv")
    table = pd.read_csv(tmp_path / "diagnostics.tsv", sep="\t")
    assert table["dataset"].tolist() == planted.study.names and not table["flagged"].any()
    assert table["samples"].tolist() == [len(each.samples) for each in planted.study.datasets]
    assert table["missing_inclusion"].between(0.04, 0.06).all()
    assert table["contribution"].sum() == pytest.approx(1, abs=1e-4)


def diagnosed(planted, datasets):
    study = Study(planted.study.nodes, tuple(datasets))
    stacks = {"genes": build_stack(study, "genes", defaults("network"))}
    return diagnose(study_networks(study, stacks), search_settings({}), 1)


@pytest.mark.parametrize("corrupt", [0, 5])
def test_the_dataset_with_shuffled_labels_is_flagged_alone(planted, corrupt):
    datasets = list(planted.study.datasets)
    datasets[corrupt] = scrambled(planted.study, 1).datasets[corrupt]
    table = diagnosed(planted, datasets)
    assert np.flatnonzero(table["flagged"]).tolist() == [corrupt]
    assert "gene labels" in table.at[corrupt, "note"] and table["exon_agreement"].isna().all()


def test_a_dataset_that_is_listed_twice_is_named(planted):
    order = zip([0, 1, 2, 1], "abcd", strict=True)
    table = diagnosed(planted, [replace(planted.study.datasets[k], name=name) for k, name in order])
    assert table["closest"][[1, 3]].tolist() == ["d", "b"]
    assert table["closest_agreement"][[1, 3]].tolist() == pytest.approx([1, 1], abs=1e-4)
    assert table["note"].str.contains("shared samples").tolist() == [False, True, False, True]


def test_layers_whose_samples_are_unrelated_are_named(planted):
    hosts = planted.study.nodes.hosts
    related = [
        replace(dataset, inclusion=dataset.inclusion + 0.1 * dataset.expression[hosts])
        for dataset in planted.study.datasets[:2]
    ]
    crossed = mispaired(Study(planted.study.nodes, tuple(related)), 1).datasets[1]
    table = diagnosed(planted, [related[0], crossed])
    assert table["note"].str.contains("no relation").tolist() == [False, True]


def test_a_lone_dataset_is_compared_with_none(planted):
    (row,) = diagnosed(planted, planted.study.datasets[:1]).itertuples()
    assert not row.flagged and row.closest == "" and np.isnan(row.closest_agreement)
    assert "No other dataset has genes" in row.note


def test_a_dataset_that_shares_no_node_has_no_agreement():
    tensor, _ = random_stack(9, 3)
    places = [np.arange(9), np.arange(9), np.arange(9, 18)]
    stack = MatrixStack(list(tensor), places, np.arange(18))
    found = edge_agreement(stack, 1)
    assert np.isnan(found.z).tolist() == [False, False, True]
    assert np.argwhere(np.isfinite(found.pairwise)).tolist() == [[0, 1], [1, 0]]


def test_covariates_that_use_up_a_dataset_are_blamed_before_its_labels(planted):
    first, other = scrambled(planted.study, 1).datasets[0], planted.study.datasets[1]
    notes = diagnosed(planted, [replace(first, fitted_terms=len(first.samples) // 2), other])[
        "note"
    ]
    assert notes.str.contains(f"covariates of {first.name} use up").all()
    assert not notes.str.contains("labels").any()
