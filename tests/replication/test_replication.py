"""The test behind `cospex score`: its arithmetic, calibration and power."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from plain import plain_coherence, plain_heaviness, plain_weights, plain_whitened
from scipy.stats import false_discovery_control
from trials import random_sets, score_sets

from cospex.kinds import EXPRESSION, SPLICING
from cospex.profiles.study import Study
from cospex.simulate.controls import flipped, repeated
from cospex.simulate.modules import Design, exon_signs, simulate

NOISE = Design(genes=600, exons=900, datasets=2, samples=(20, 20, 20), modules=0, decoys=0)


def test_the_p_value_is_the_share_of_all_sets_that_are_as_coherent():
    study = simulate(replace(NOISE, genes=16, exons=16, datasets=1, samples=(12, 12, 12)), 1).study
    nodes, values = np.arange(16), study.datasets[0].inclusion
    rows, weights = plain_whitened(values), plain_weights(values, nodes)
    sets = np.array(list(permutations(nodes, 3)))
    every = np.array(
        [plain_coherence(rows, members, exon_signs(sets[0])[:, 0]) for members in sets]
    )
    signed_so = np.flatnonzero((sets % 2 == sets[0] % 2).all(axis=1))
    chosen = signed_so[np.argsort(-every[signed_so])[40]]
    found = score_sets(study, [(sets[chosen],) * 2] * 40, 9999).activity
    heaviness = [plain_heaviness(weights, members, nodes) for members in sets]
    assert found["exon_heaviness"][0] == pytest.approx(heaviness[chosen], abs=0.005)
    assert found["exon_random_heaviness"].mean() == pytest.approx(np.mean(heaviness), abs=0.015)
    assert found["exon_p_value"].mean() == pytest.approx((every >= every[chosen]).mean(), rel=0.2)


def test_exons_that_lose_their_directions_do_not_replicate():
    design = replace(NOISE, datasets=1, modules=6, recurrences=(1,), sizes=(20, 25))
    simulation = simulate(design, 1)
    sets = [(module.genes, module.exons) for module in simulation.modules]
    intact, turned = (
        score_sets(s, sets, 199) for s in (simulation.study, flipped(simulation.study, 1))
    )
    np.testing.assert_allclose(
        *(found.activity["exon_heaviness"] for found in (intact, turned)), atol=0.01
    )
    assert intact.families["replicates"].all() and not turned.families["replicates"].any()
    assert intact.activity["direction"].min() > 0.95 > 0.3 > turned.activity["direction"].max()


def test_the_chance_overlap_of_two_unrelated_programmes_does_not_replicate():
    study, rng = (
        simulate(replace(NOISE, datasets=1, samples=(40, 40, 40)), 1).study,
        np.random.default_rng(1),
    )
    (dataset,), hosts = study.datasets, study.nodes.hosts
    genes, exons = rng.random(600) < 0.12, rng.random(900) < 0.12
    dataset.expression[genes] += rng.normal(0, 1, 40)
    dataset.inclusion[exons] += exon_signs(np.flatnonzero(exons)) * rng.normal(0, 0.1, 40)
    both = np.flatnonzero(exons & genes[hosts])
    (found,) = score_sets(study, [(np.unique(hosts[both]), both)], 199).activity.itertuples()
    assert found.active and max(found.gene_p_value, found.exon_p_value) == 0.005
    assert found.p_value == found.coupling_p_value > 0.2


def test_random_sets_are_called_at_the_stated_rate_although_exons_repeat_their_sisters():
    study = simulate(NOISE, 1).study
    first_sister = np.searchsorted(study.nodes.hosts, study.nodes.hosts)
    datasets = tuple(replace(d, inclusion=d.inclusion[first_sister]) for d in study.datasets)
    sets = random_sets(study.nodes, 300, np.random.default_rng(1))
    found = score_sets(Study(study.nodes, datasets), sets, 199)
    for column in ("gene_p_value", "exon_p_value"):
        assert 0.02 < (found.activity[column] <= 0.05).mean() < 0.08
    assert not found.families["replicates"].any()


def test_random_sets_are_called_at_the_stated_rate_with_repeated_subjects():
    study = repeated(simulate(NOISE, 1).study, 1, (1, 2, 3))
    found = score_sets(study, random_sets(study.nodes, 150, np.random.default_rng(1)), 199)
    for column in ("gene_p_value", "exon_p_value"):
        assert 0.02 < (found.activity[column] <= 0.05).mean() < 0.08
    assert not found.families["replicates"].any()


def test_sets_are_matched_on_expression():
    study, rng = simulate(NOISE, 2).study, np.random.default_rng(2)
    high = study.nodes.genes["level"].rank(pct=True).to_numpy() > 0.6
    # A factor that all highly expressed genes share, as they would a sample's depth.
    datasets = tuple(
        replace(d, expression=d.expression + np.outer(high, rng.normal(0, 0.7, 20)))
        for d in study.datasets
    )
    among = np.flatnonzero(study.nodes.genes["level"].rank(pct=True) > 0.75)
    sets = random_sets(study.nodes, 100, rng, among)
    found = score_sets(Study(study.nodes, datasets), sets, 199).activity
    assert found["gene_heaviness"].mean() > 0.4
    assert (found["gene_p_value"] <= 0.05).mean() < 0.12


def test_coupled_modules_replicate_and_modules_of_one_layer_do_not():
    design = replace(NOISE, datasets=4, modules=12, recurrences=(1,), sizes=(8, 14), decoys=3)
    simulation = simulate(replace(design, correlations=(0.7,)), 3)
    modules = simulation.modules
    found = score_sets(simulation.study, [(m.genes, m.exons) for m in modules], 999)
    families = found.families
    assert families["replicates"].tolist() == [module.kind == "coupled" for module in modules]
    planted = [simulation.study.names[module.gene_datasets[0]] for module in modules[:12]]
    assert families["best_dataset"][:12].tolist() == planted
    best = found.activity.groupby("family", sort=False)["p_value"].min().to_numpy()
    np.testing.assert_allclose(families["p_value"], np.minimum(4 * best, 1))
    np.testing.assert_allclose(families["q_value"], false_discovery_control(families["p_value"]))


def test_a_programme_needs_only_its_own_layer():
    design = replace(NOISE, datasets=2, modules=0, decoys=2, recurrences=(1,), sizes=(10, 14))
    simulation = simulate(replace(design, correlations=(0.7,)), 3)
    sets = [(module.genes, module.exons) for module in simulation.modules]
    assert [module.kind for module in simulation.modules] == ["genes_only", "exons_only"]
    for kind, expected in ((EXPRESSION, [True, False]), (SPLICING, [False, True])):
        found = score_sets(simulation.study, sets, 999, kind)
        assert found.families["replicates"].tolist() == expected
        assert found.activity["coupling_p_value"].isna().all()
        assert list(found.sample_scores) == [kind.layer]


def test_a_family_is_not_tested_on_one_of_its_layers():
    simulation = simulate(replace(NOISE, datasets=1, modules=1, recurrences=(1,)), 1)
    (whole,), (module,) = simulation.study.datasets, simulation.modules
    spliced = replace(whole, genes=whole.genes[:0], expression=whole.expression[:0])
    study, sets = replace(simulation.study, datasets=(spliced,)), [(module.genes, module.exons)]
    found = score_sets(study, sets, 999)
    assert found.activity["exon_p_value"][0] < 0.01 and not found.activity["active"][0]
    assert found.families[["n_tested", "replicates"]].to_numpy().tolist() == [[0, False]]


def test_a_family_with_too_few_members_present_is_not_tested():
    study = simulate(replace(NOISE, datasets=1), 4).study
    whole = study.datasets[0]
    lacking = replace(whole, genes=whole.genes[4:], expression=whole.expression[4:])
    sets = [(np.arange(6), np.arange(0, 60, 10)), (np.arange(7), np.arange(0, 60, 10))]
    found = score_sets(Study(study.nodes, (lacking,)), sets, 99)
    assert found.activity["gene_present"].tolist() == [2, 3]
    assert found.families["n_tested"].tolist() == [0, 1]
    assert found.families["q_value"].isna().tolist() == [True, False]
