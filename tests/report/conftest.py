from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from planted_findings import planted_findings, planted_results
from report.finished import SMALL, build_networks

from cospex.associations.sample_scores import sample_table
from cospex.associations.sample_traits import match_traits
from cospex.associations.traits import relate_traits
from cospex.kinds import SPLICING
from cospex.mining.results import write_results
from cospex.profiles.study import Nodes, Study
from cospex.readers.samples_sheet import as_sheet
from cospex.simulate.modules import simulate

# Markup, the end of a script, a template, a formula and TeX. Ids may hold no comma.
ODD = "=</script><img src=x onerror=alert(1)>&amp;{{7*7}} $\\x$'é"
Q_VALUES, FOLLOWS_HOST = [0.01, 0.05, 0.2, 0.6], [True, False, True, False]
KIND = "kind/<b>?é"
LONG_LEVEL = (
    "Diffuse large B-cell lymphoma, not otherwise specified (any site, nodal or extranodal)"
)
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
def clinical(planted):
    """With tested traits. S1 goes with `size` and `kind` everywhere, and with the survival `os`
    only in `cohort`, where it is not active. There, the first four samples are of two subjects."""
    study, rng = planted.study, np.random.default_rng(3)
    (inactive,) = np.setdiff1d(range(len(study.names)), planted.named("S1").core.datasets)
    sheet, cohort = sample_table(study), study.names[inactive]
    own = sheet.index[sheet["dataset"] == cohort]
    sheet["subject"] = [f"patient_{number}" for number in sheet.index]
    sheet.loc[own[[1, 3]], "subject"] = sheet["subject"][own[[0, 2]]].to_numpy()
    score = planted.sample_scores(SPLICING, "exons")["S1"]
    risk = score.groupby(sheet["subject"]).transform("mean")
    time = pd.Series(rng.integers(30, 2000, len(sheet)))
    time[own] = 2000 - 80 * risk[own].rank(method="dense").astype(int)
    event = pd.Series(sheet.index % 5 > 0).astype(int)
    sheet["trait_os_time"] = time
    sheet["trait_os_event"] = event.groupby(sheet["subject"]).transform("first")
    sheet["trait_size"] = (50 + 10 * score + rng.normal(0, 3, len(sheet))).round(1)
    sheet[f"trait_{KIND}"] = np.where(score > 0, LONG_LEVEL, "low")
    # Three samples, but two subjects.
    sheet.loc[own[:3], f"trait_{KIND}"] = "Jane Doe"
    traits = match_traits(study, as_sheet(sheet))
    tested = relate_traits(study, planted.results, traits)
    associations = replace(planted.associations, traits=tested, sample_traits=traits.table)
    findings = replace(planted, associations=associations)
    return SimpleNamespace(
        findings=findings, cohort=cohort, sheet=sheet, kind=KIND, level=LONG_LEVEL
    )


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
