"""One cohort, each dataset's own programmes, and studies whose datasets differ in their layers."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cospex
from cospex.config import complete
from cospex.kinds import EXPRESSION, FAMILIES, SPLICING
from cospex.mining.growth.grow import regrow
from cospex.mining.miner import study_layers
from cospex.mining.model import Limits
from cospex.mining.pipeline import mine
from cospex.networks.build import build_stack
from cospex.networks.stack import aligned
from cospex.profiles.cohorts import halves, searches_of, unsearched
from cospex.profiles.covariates import design_matrix, regress_out
from cospex.profiles.study import Study
from cospex.simulate.modules import Design, simulate
from cospex.simulate.recovery import jaccard

CONFIG = complete({"datasets": ""})
LONE = Design(400, 500, 1, (40, 40, 40), modules=4, sizes=(10, 14), recurrences=(1,), decoys=0)


def found_sets(results, layer):
    listed = results.families[results.families["q_value"] <= 0.05]
    return {row["family"]: row[layer].split(",") for row in listed.to_dict("records")}


def match(simulation, module, results, layer):
    ids = getattr(simulation.study.nodes, layer)["id"][getattr(module, layer)]
    return next((n for n, own in found_sets(results, layer).items() if jaccard(own, ids) > 0.7), "")


@pytest.mark.parametrize("kind", [SPLICING, EXPRESSION, FAMILIES])
def test_a_lone_cohort_gives_its_modules_as_findings_of_the_whole_dataset(kind):
    simulation = simulate(LONE, 1)
    results, (name,) = mine(simulation.study, CONFIG, kind), simulation.study.names
    layer = kind.layer or "genes"
    assert all(match(simulation, module, results, layer) for module in simulation.modules)
    # A q-value lets a chance family through now and then, which no resample gives again.
    stable = results.families.query("q_value <= 0.05 and not unstable")
    assert len(stable) == len(simulation.modules)
    columns = ["within", "datasets", "n_groups"]
    assert results.families[columns].drop_duplicates().to_numpy().tolist() == [[name, name, 1]]
    assert set(results.activity["dataset"]) == {name}


def test_halves_keep_subjects_together_and_count_them():
    study = simulate(LONE, 1).study
    (dataset,) = study.datasets
    paired = dataset.changed(subjects=tuple(f"p{number // 2}" for number in range(40)))
    one, other = halves(paired, 1)
    assert sorted(one.samples + other.samples) == list(dataset.samples)
    assert len(one.samples) == 20 and set(one.subjects).isdisjoint(other.subjects)
    assert searches_of(Study(study.nodes, (paired,)), SPLICING, CONFIG) == []
    assert "signatures.tsv" in unsearched(Study(study.nodes, (paired,)), [SPLICING], CONFIG)


def test_halves_share_no_noise_through_their_covariates():
    (dataset,) = simulate(replace(LONE, modules=0, factors=0, missing=0), 1).study.datasets
    design = design_matrix({"pair": [f"p{number // 2}" for number in range(40)]}, 40)
    adjusted = dataset.changed(
        expression=regress_out(dataset.expression, design, 6), design=design, fitted_terms=19
    )
    one, other = (
        own.expression - own.expression.mean(axis=1)[:, None] for own in halves(adjusted, 1)
    )
    # A pair's two residuals mirror each other, and would give -1.
    assert np.abs(one.T @ other).max() < 0.3 * (one**2).sum(axis=0).max()


def test_a_setting_adds_each_datasets_own_programmes_after_the_recurrent_ones():
    simulation = simulate(replace(LONE, datasets=3, recurrences=(3, 1)), 2)
    plain = mine(simulation.study, CONFIG, SPLICING)
    config = CONFIG | {"programmes": CONFIG["programmes"] | {"within_datasets": True}}
    results = mine(simulation.study, config, SPLICING)
    pd.testing.assert_frame_equal(results.families[: len(plain.families)], plain.families)
    assert results.families["family"].tolist() == [f"S{n + 1}" for n in results.families.index]
    within = results.families.set_index("family")["within"]
    assert len(found_sets(results, "exons")) == len(simulation.modules)
    for module in simulation.modules:
        (home, *others) = (simulation.study.names[k] for k in module.exon_datasets)
        assert within[match(simulation, module, results, "exons")] == ("" if others else home)


def test_each_dataset_of_a_mixed_study_serves_the_kinds_that_it_can():
    simulation = simulate(replace(LONE, datasets=4, samples=(20, 20, 20), recurrences=(4,)), 3)
    nodes, datasets = simulation.study.nodes, simulation.study.datasets
    names = simulation.study.names
    run = cospex.find(
        cospex.load(
            {
                d.name: pd.DataFrame(d.expression, nodes.genes["id"], d.samples)
                for d in datasets[:3]
            },
            {d.name: pd.DataFrame(d.inclusion, nodes.exons["id"], d.samples) for d in datasets[1:]},
            dict(zip(nodes.exons["id"], nodes.genes["id"][nodes.hosts], strict=True)),
        ),
        progress=False,
    )
    for table, served in (
        (run.expression, names[:3]),
        (run.splicing, names[1:]),
        (run.families, names[1:3]),
    ):
        assert table.query("q_value <= 0.05")["datasets"].tolist() == [",".join(served)] * 4
    assert not run.tables["diagnostics"]["flagged"].any()
    assert run.plot.heat_map("S1").axes and run.plot.activity("families").axes
    assert cospex.query(run, [run.members["id"][0]]).members["in_module"].sum() >= 10


def test_a_share_of_chance_members_takes_a_programme_to_that_false_discovery_rate():
    design = replace(LONE, datasets=2, modules=1, sizes=(80, 80), recurrences=(2,), factors=0)
    simulation = simulate(replace(design, genes=3000, exons=3000, correlations=(0.25,)), 1)
    part, (module,) = simulation.study.part(EXPRESSION), simulation.modules
    layers = study_layers(part, [build_stack(part, "genes", CONFIG["network"], starts=False)])
    start, limits = (aligned(module.genes[:20]),), Limits(5, 1000, complete=False)
    (usual,), (wide,) = (regrow(layers, start, replace(limits, chance_share=s)) for s in (0, 0.1))
    true = np.isin(wide.nodes, module.genes)
    assert true.sum() > 1.15 * np.isin(usual.nodes, module.genes).sum() and true.mean() > 0.8
