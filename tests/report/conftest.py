from dataclasses import replace
from types import SimpleNamespace

import pytest
from planted_findings import planted_findings, planted_results
from report.finished import SMALL, build_networks

from cospex.mining.results import write_results
from cospex.profiles.study import Nodes, Study
from cospex.simulate.modules import simulate

# Markup, the end of a script, a template, a formula and TeX. Ids may hold no comma.
ODD = "=</script><img src=x onerror=alert(1)>&amp;{{7*7}} $\\x$'é"
Q_VALUES, FOLLOWS_HOST = [0.01, 0.05, 0.2, 0.6], [True, False, True, False]
LIMITS = {"drawn_families": 3, "drawn_samples": 10, "drawn_datasets": 2, "drawn_members": 6}


@pytest.fixture(scope="session")
def planted():
    """Four findings of each kind, in memory. A dataset is named after a gene of the second."""
    simulation = simulate(SMALL, 1)
    genes, (*others, last) = simulation.study.nodes.genes, simulation.study.datasets
    genes = genes.assign(id=[f"ENSG{number:011d}" for number in genes.index])
    name = f"the_{genes['symbol'][simulation.modules[1].genes[0]]}_knockdown"
    study = Study(replace(simulation.study.nodes, genes=genes), (*others, replace(last, name=name)))
    return planted_findings(study, simulation.modules, Q_VALUES, FOLLOWS_HOST, 20, report=LIMITS)


@pytest.fixture(scope="session")
def odd_study(tmp_path_factory):
    """Four planted families of four classes, mined in four of six datasets, with odd names."""
    simulation = simulate(SMALL, 1)
    genes, exons = simulation.study.nodes.genes, simulation.study.nodes.exons
    nodes = Nodes(genes.assign(id=ODD + genes["id"]), exons.assign(id=ODD + exons["id"]))
    datasets = [
        replace(dataset, name=f"{ODD}{k}", samples=tuple(ODD + s for s in dataset.samples))
        for k, dataset in enumerate(simulation.study.datasets)
    ]
    folder = tmp_path_factory.mktemp("odd")
    study, config = build_networks(folder, nodes, datasets[:4], report=LIMITS)
    results = planted_results(study, config, simulation.modules, Q_VALUES, FOLLOWS_HOST)
    write_results(results, folder / "results")
    return SimpleNamespace(
        folder=folder,
        study=study,
        config=config,
        results=results,
        modules=simulation.modules,
        nodes=nodes,
        datasets=datasets,
        odd=ODD,
    )
