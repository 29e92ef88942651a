import pytest

from cospex.config import defaults
from cospex.networks.build import build_stack
from cospex.paths import CONFIG_FILE, STUDY_FILE
from cospex.profiles.study import save_study
from cospex.query.networks import study_networks
from cospex.simulate.modules import Design, simulate

SMALL = Design(
    genes=300,
    exons=450,
    datasets=8,
    samples=(15, 20, 30),
    modules=6,
    sizes=(8, 14),
    recurrences=(4,),
    correlations=(0.85,),
    decoys=5,
)
LAYERS = ("genes", "exons")


@pytest.fixture(scope="package")
def planted():
    simulation = simulate(SMALL, seed=7)
    genes = simulation.study.nodes.genes
    genes["id"] = [f"ENSG{number:011d}" for number in genes.index]
    return simulation


@pytest.fixture(scope="package")
def networks(planted):
    study = planted.study
    stacks = {layer: build_stack(study, layer, defaults("network")) for layer in LAYERS}
    return study_networks(study, stacks)


@pytest.fixture(scope="package")
def built(planted, tmp_path_factory):
    """A study folder with networks, a dropped gene, and one family: half of the first module."""
    folder, study = tmp_path_factory.mktemp("study"), planted.study
    save_study(study, folder / STUDY_FILE)
    (folder / CONFIG_FILE).parent.mkdir()
    (folder / CONFIG_FILE).write_text("datasets: datasets.tsv\nquery: {shuffles: 19}\n")
    (folder / "results/profiles/dropped.tsv").write_text(
        "layer\tid\tsymbol\treason\ngenes\tX1\tXIST\tconstant in 8\n"
    )
    half = ",".join(study.nodes.genes["id"][planted.coupled[0].genes[:4]])
    (folder / "results/families.tsv").write_text(
        f"family\tq_value\tgenes\texons\nF1\t0.01\tnone\t\nF2\t0.02\t{half}\t\n"
    )
    return folder
