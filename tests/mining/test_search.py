from dataclasses import replace

import numpy as np
import pytest
from simulated_reads import READS, simulate_reads

from cospex.config import complete
from cospex.kinds import EXPRESSION
from cospex.mining.merge import merge
from cospex.mining.model import Family, Scores
from cospex.mining.paper.definition import TOO_LIGHT
from cospex.mining.pipeline import mine
from cospex.networks.stack import aligned
from cospex.profiles.study import Nodes, Study
from cospex.simulate.controls import flipped, scrambled
from cospex.simulate.modules import Design, simulate
from cospex.simulate.recovery import cores_of, jaccard, recovery

SMALL = Design(
    genes=300,
    exons=380,
    datasets=6,
    samples=(14, 18, 24),
    modules=4,
    sizes=(8, 14),
    recurrences=(3, 4),
    decoys=5,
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


def test_a_lone_family_is_called_under_both_nulls():
    planted = simulate(replace(SMALL, genes=150, exons=180, modules=1, decoys=0), 1)
    results = mined(planted.study, shuffles=20)
    (family,) = results.families.query("q_value <= 0.05").itertuples()
    assert family.q_value == max(family.q_coupling, family.q_recurrence) == 0.05
    assert family.score == family.coupling_score > max(results.null_scores["score"], default=0)


@pytest.mark.parametrize("control", [scrambled, flipped])
def test_no_planted_module_survives_a_control(control):
    intact, found = (mined(study).families for study in (PLANTED.study, control(PLANTED.study, 1)))
    assert max(found["score"], default=0) < 0.7 * intact["score"][len(PLANTED.coupled) - 1]


def test_a_group_counts_once():
    planted = simulate(replace(SMALL, modules=2, recurrences=(2, 4), correlations=(0.85,)), 3)
    pair = planted.coupled[0].gene_datasets
    datasets = [
        replace(dataset, group="lab" * (k in pair))
        for k, dataset in enumerate(planted.study.datasets)
    ]
    for study, found in ((planted.study, True), (Study(planted.study.nodes, (*datasets,)), False)):
        families = mined(study).families
        cores = cores_of(families, study)
        assert recovery(cores, planted.coupled).recovered.tolist() == [found, True]
        groups = [len(set(study.groups[core.datasets])) for core in cores]
        assert families["n_groups"].tolist() == groups and min(groups) >= 2


def test_a_host_counts_once_although_its_exons_mirror_each_other():
    nodes, twice = PLANTED.study.nodes, np.arange(2 * SMALL.exons, dtype=np.int32)
    exons = nodes.exons.iloc[twice // 2].assign(id=[f"E{number:05d}" for number in twice])
    datasets = [
        replace(
            dataset,
            exons=twice,
            inclusion=np.abs(twice[:, None] % 2 - dataset.inclusion[twice // 2]),
            host_abundance=dataset.host_abundance[twice // 2],
        )
        for dataset in PLANTED.study.datasets
    ]
    results = mined(Study(Nodes(nodes.genes, exons.reset_index(drop=True)), (*datasets,)))
    members = results.members.query("layer == 'exon'")
    assert not members.duplicated(["family", "host"]).any()
    assert sorted(results.families["n_exons"][:4]) == sorted(len(m.exons) for m in PLANTED.coupled)


def test_a_dataset_in_which_exons_change_direction_is_not_active():
    module = next(module for module in PLANTED.coupled if len(module.exon_datasets) == 4)
    datasets, k = list(PLANTED.study.datasets), module.exon_datasets[0]
    turned = np.isin(np.arange(SMALL.exons), module.exons[:2])[:, None]
    datasets[k] = replace(datasets[k], inclusion=np.abs(turned - datasets[k].inclusion))
    study = Study(PLANTED.study.nodes, (*datasets,))
    cores = cores_of(mined(study).families, study)
    core = cores[recovery(cores, [module]).closest[0]]
    assert k not in core.datasets or not {*module.exons[:2]} & {*core.exons}
    assert jaccard(core.genes, module.genes) > 0.7


def test_signs_that_hold_in_half_of_the_heavy_datasets_make_no_family():
    design = replace(SMALL, modules=1, recurrences=(4,), correlations=(0.85,), decoys=0)
    planted = simulate(replace(design, sizes=(12, 12)), 1)
    (module,), found = planted.modules, []
    for k, turned in zip(module.exon_datasets, (module.exons[:6], module.exons[3:9]), strict=False):
        planted.study.datasets[k].inclusion[turned] *= -1
        cores = cores_of(mined(planted.study).families, planted.study)
        found.append(recovery(cores, [module]).recovered[0])
    assert found == [True, False]


def test_a_large_module_is_one_capped_family_or_found_whole():
    design = replace(SMALL, genes=2500, exons=3000, datasets=4, modules=1, sizes=(300, 300))
    planted = simulate(replace(design, correlations=(0.85,), decoys=0), 1)
    best, *others = mined(planted.study, patience=10).families.query("score > 15").itertuples()
    assert best.capped and best.broad and best.n_genes == 100 and not others
    families = mined(planted.study, patience=10, max_size=400).families[:1]
    assert recovery(cores_of(families, planted.study), planted.coupled).recovered.all()
    assert not families["capped"][0]


def test_genes_alone_give_every_recurrent_gene_module():
    study = PLANTED.study.part(EXPRESSION)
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
    assert ((families["host_correlation"][found.closest] > 0.5) != own).all()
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
    assert counts[TOO_LIGHT] >= len(PLANTED.coupled)


def test_a_low_heaviness_admits_weak_modules():
    design = replace(SMALL, samples=(300, 300, 300), correlations=(0.3,), loading=0.9, decoys=0)
    planted = simulate(replace(design, sizes=(12, 14), missing=0), 1)
    for least, found in ((0.4, False), (0.2, True)):
        cores = cores_of(mined(planted.study, min_heaviness=least).families, planted.study)
        assert (recovery(cores, planted.coupled).recovered == found).all()


@pytest.mark.parametrize("limits", [{"max_size": 7}, {"min_genes": 12}, {"min_datasets": 4}])
def test_limits_hold_for_every_core(limits):
    families = mined(PLANTED.study, **limits).families
    assert len(families)
    assert families[["n_genes", "n_exons"]].max(axis=None) <= limits.get("max_size", 100)
    assert families["n_genes"].min() >= limits.get("min_genes", 5)
    assert families["n_datasets"].min() >= limits.get("min_datasets", 2)


@pytest.mark.parametrize("genes, datasets", [(4, 3), (30, 1)])
def test_a_study_too_small_for_a_family_gives_an_empty_table(genes, datasets):
    design = Design(genes=genes, exons=genes + 1, datasets=datasets, modules=0, decoys=0)
    families = mined(simulate(design, 1).study, shuffles=2).families
    assert families.empty and "q_value" in families


def test_merging_ignores_the_order_of_jobs():
    rng = np.random.default_rng(1)
    cores = [rng.choice(20, 6, replace=False) for _ in range(40)]
    modules = [(aligned(core),) for core in cores]
    families = [Family(Scores(rng.integers(4), np.nan, np.nan), own, own) for own in modules]
    kept = [family.core[0].nodes.tolist() for family in merge(families, 0.5)]
    assert kept == [family.core[0].nodes.tolist() for family in merge(families[::-1], 0.5)]
    assert all(len(set(a) & set(b)) < 3 for a in kept for b in kept if a is not b)
    assert all(any(len(set(core) & set(other)) >= 3 for other in kept) for core in cores)
