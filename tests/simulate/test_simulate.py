from dataclasses import replace

import numpy as np
import pytest
from spiked_modules import spike_in

from cospex.config import defaults
from cospex.runtime.files import read_result, write_result
from cospex.simulate.controls import flipped, mispaired, scrambled
from cospex.simulate.modules import DECOYS, HARD, Design, simulate
from cospex.simulate.parameter_figure import write_summary
from cospex.simulate.parameters import study_parameters
from cospex.simulate.recovery import NodeSets, recovery

LARGE_SAMPLES = Design(
    genes=300, exons=360, datasets=12, samples=(400, 400, 400), modules=3, decoys=5, missing=0
)


def mean_correlation(values):
    return np.abs(np.corrcoef(values)[np.triu_indices(len(values), 1)]).mean()


def assert_planted(simulation):
    for module in simulation.modules:
        for k, dataset in enumerate(simulation.study.datasets):
            for values, active in (
                (dataset.expression[module.genes], k in module.gene_datasets),
                (dataset.inclusion[module.exons], k in module.exon_datasets),
            ):
                found = mean_correlation(values)
                assert abs(found - module.correlation) < 0.1 if active else found < 0.25


def test_modules_and_decoys_are_correlated_where_stated_and_nowhere_else():
    simulation = simulate(LARGE_SAMPLES, 1)
    assert {module.kind for module in simulation.modules} == {"coupled", *DECOYS}
    assert_planted(simulation)


def test_each_control_breaks_what_it_should_and_keeps_the_rest():
    simulation = simulate(LARGE_SAMPLES, 1)
    study, module = simulation.study, simulation.coupled[0]
    k, hosts = module.gene_datasets[0], study.nodes.hosts
    real, renamed, turned, crossed = (
        made.datasets[k]
        for made in (study, *(control(study, 1) for control in (scrambled, flipped, mispaired)))
    )
    assert mean_correlation(renamed.expression[module.genes]) < 0.25
    assert sorted(renamed.inclusion[:, 0]) == sorted(real.inclusion[:, 0])
    np.testing.assert_array_equal(renamed.host_abundance, 2 ** renamed.expression[hosts])
    signed = np.corrcoef(real.inclusion)
    np.testing.assert_allclose(np.abs(np.corrcoef(turned.inclusion)), np.abs(signed))
    assert (np.corrcoef(turned.inclusion) * signed < 0).mean() == pytest.approx(0.5, abs=0.02)
    np.testing.assert_allclose(np.corrcoef(crossed.inclusion), signed, atol=1e-12)
    assert (crossed.inclusion != real.inclusion).mean() > 0.9


def test_a_spike_in_is_correlated_and_leaves_its_source_alone():
    study = simulate(replace(LARGE_SAMPLES, modules=0, decoys=0), 1).study
    before = study.datasets[0].expression.copy()
    assert_planted(spike_in(study, 1, modules=6))
    np.testing.assert_array_equal(study.datasets[0].expression, before)


def test_the_hard_study_has_its_gaps_and_outside_exons():
    simulation = simulate(HARD, 1)
    hosts = simulation.study.nodes.hosts
    inside = [np.isin(hosts[module.exons], module.genes).mean() for module in simulation.coupled]
    assert np.mean(inside) == pytest.approx(0.8, abs=0.02)
    assert np.isnan(simulation.study.datasets[0].inclusion).mean() == pytest.approx(0.15, abs=0.01)


def test_recovery_needs_both_layers():
    first, second, _ = modules = simulate(LARGE_SAMPLES, 1).coupled
    cores = [NodeSets(first.genes, first.exons, [0]), NodeSets(second.genes, first.exons, [0])]
    found = recovery(cores, modules)
    assert found.recovered.tolist() == [True, False, False]
    assert found.false.tolist() == [False, True]


def test_the_parameter_study_averages_its_seeds(tmp_path):
    design = Design(genes=100, exons=120, datasets=4, samples=(20, 20, 20), modules=1, decoys=0)
    table = study_parameters(design, 1, {**defaults("mining"), "rounds": 2})
    assert (table[table["core"] == "refined"]["recall"] == 1).all()
    write_result(table, tmp_path / "1.tsv")
    write_result(table.assign(seed=2, recall=0), tmp_path / "2.tsv")
    write_summary(tmp_path.glob("?.tsv"), tmp_path / "mean.tsv", [tmp_path / "mean.svg"])
    assert (
        read_result(tmp_path / "mean.tsv", [])["recall"].tolist() == (table["recall"] / 2).tolist()
    )
    assert "simulated" in (tmp_path / "mean.svg").read_text()
