from dataclasses import replace

import numpy as np
import pytest

from cospex.config import complete
from cospex.mining.merge import merge
from cospex.mining.model import NO_NODES, Family
from cospex.mining.pipeline import mine
from cospex.profiles.study import Nodes, Study
from cospex.simulate.modules import Design, simulate
from cospex.simulate.reads import READS, simulate_reads
from cospex.simulate.recovery import cores_of, jaccard, recovery

SMALL = Design(
    genes=300,
    exons=380,
    datasets=6,
    samples=(14, 18, 24),
    modules=4,
    sizes=(8, 14),
    recurrences=(3, 4),
    decoys=4,
)
PLANTED = simulate(SMALL, 11)


def mined(study, shuffles=0, network=None, **mining):
    config = {"mining": mining, "network": network, "significance": {"shuffles": shuffles}}
    return mine(study, complete({"datasets": "", **config}))


def test_the_significant_families_are_the_modules_and_no_decoy():
    families = mined(PLANTED.study, shuffles=20).families
    cores = cores_of(families[families["q_value"] <= 0.05], PLANTED.study)
    found = recovery(cores, PLANTED.coupled)
    assert found.recovered.all() and not found.false.any()
    for module, closest in zip(PLANTED.coupled, found.closest, strict=True):
        assert jaccard(cores[closest].genes, module.genes) >= 0.9


def test_the_uniform_start_finds_modules_that_dominate():
    planted = simulate(replace(SMALL, modules=2, recurrences=(6,), decoys=0, loading=0), 1)
    settings = {"start": "uniform", "core": "prefix", "rounds": 4, "iterations": 100}
    families = mined(planted.study, grid=[{"lambda": 1, "mu": 1}], **settings).families
    assert recovery(cores_of(families, planted.study), planted.coupled).recovered.all()
    assert families["q_value"].isna().all()


def test_genes_alone_give_every_recurrent_gene_module():
    nodes = PLANTED.study.nodes
    study = Study(Nodes(nodes.genes, nodes.exons[:0]), PLANTED.study.datasets)
    families = mined(study, shuffles=20).families
    recurrent = [module for module in PLANTED.modules if len(module.gene_datasets) > 1]
    assert recovery(
        cores_of(families[families["q_value"] <= 0.05], study), recurrent
    ).recovered.all()
    assert families["follows_host"].isna().all() and not families["n_exons"].any()


def test_splicing_that_follows_its_hosts_is_marked_or_mined_away():
    design = replace(READS, genes=400, exons=480, datasets=8, samples=(20, 24, 30), modules=6)
    planted = simulate_reads(design, 1)
    own = np.array([module.kind == "own_factor" for module in planted.coupled])
    families = mined(planted.study).families
    found = recovery(cores_of(families, planted.study), planted.coupled)
    assert found.recovered.all()
    assert families["follows_host"][found.closest].tolist() == (~own).tolist()
    adjusted = mined(planted.study, network={"inclusion": "adjusted"}).families
    found = recovery(cores_of(adjusted, planted.study), planted.coupled)
    assert found.recovered.tolist() == own.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_modules_that_share_all_their_datasets_stay_apart(seed):
    planted = simulate(replace(SMALL, recurrences=(6,), correlations=(0.9,), decoys=0), seed)
    families = mined(planted.study).families
    assert recovery(cores_of(families, planted.study), planted.coupled).recovered.all()


def test_finding_nothing_is_a_result_that_names_the_threshold():
    results = mined(PLANTED.study, min_heaviness=0.99)
    counts = results.funnel.set_index("step")["candidates"]
    assert results.families.empty and "q_value" in results.families
    assert counts.iloc[1:].sum() == counts["solutions"]
    assert "min_heaviness" in counts.iloc[1:].idxmax()


@pytest.mark.parametrize("limits", [{"max_size": 7}, {"min_genes": 12}, {"min_datasets": 4}])
def test_limits_hold_for_every_core(limits):
    families = mined(PLANTED.study, **limits).families
    assert len(families)
    assert families[["n_genes", "n_exons"]].max(axis=None) <= limits.get("max_size", 100)
    assert families["n_genes"].min() >= limits.get("min_genes", 5)
    assert families["n_datasets"].min() >= limits.get("min_datasets", 2)


@pytest.mark.parametrize("genes, datasets", [(4, 3), (7, 2), (30, 1)])
def test_a_study_too_small_for_a_family_gives_none_or_valid_ones(genes, datasets):
    design = Design(genes=genes, exons=genes + 1, datasets=datasets, modules=0, decoys=0)
    families = mined(simulate(design, 1).study, shuffles=2).families
    assert (families["n_genes"] >= 5).all() and (families["n_datasets"] >= 2).all()


def test_merging_ignores_the_order_of_jobs():
    rng = np.random.default_rng(1)
    cores = [rng.choice(20, 6, replace=False) for _ in range(40)]
    families = [Family(rng.integers(4), core, core, NO_NODES, NO_NODES, NO_NODES) for core in cores]
    kept = [family.genes.tolist() for family in merge(families, 0.5)]
    assert kept == [family.genes.tolist() for family in merge(families[::-1], 0.5)]
    assert all(len(set(a) & set(b)) < 3 for a in kept for b in kept if a is not b)
    assert all(any(len(set(core) & set(other)) >= 3 for other in kept) for core in cores)
