from dataclasses import replace
from types import SimpleNamespace

import pytest
from report.finished import SMALL, build_networks, planted_results, write_tables

from cospex.profiles.study import Nodes
from cospex.simulate.modules import simulate

# Markup, the end of a script, a template, a formula and TeX. Ids may hold no comma.
ODD = "=</script><img src=x onerror=alert(1)>&amp;{{7*7}} $\\x$'é"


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
    settings = {"title": ODD, "drawn_families": 3, "drawn_samples": 10, "drawn_datasets": 2}
    study, config = build_networks(folder, nodes, datasets[:4], report=settings)
    q_values, follows_host = [0.01, 0.05, 0.2, 0.6], [True, False, True, False]
    results = planted_results(study, config, simulation.modules, q_values, follows_host)
    write_tables(folder, config, results)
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
