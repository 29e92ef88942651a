import shutil

import pytest
import yaml
from studies import run

from cospex.simulate.example import write_simulation
from cospex.simulate.modules import Design

DESIGN = Design(
    genes=120,
    exons=150,
    datasets=2,
    samples=(16, 16, 16),
    modules=2,
    sizes=(8, 12),
    recurrences=(2,),
    correlations=(0.85,),
    decoys=0,
)
CONFIG = {
    "datasets": "config/datasets.tsv",
    "annotation": "data/genes.gtf",
    "mining": {"grid": [{"lambda": 1, "mu": 1}]},
    "significance": {"shuffles": 4, "shards": 1},
}


@pytest.fixture(scope="session")
def design():
    return DESIGN


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    """A study of as few jobs as give every stage."""
    folder = tmp_path_factory.mktemp("inputs")
    write_simulation(DESIGN, 1, folder / "data")
    (folder / "config").mkdir()
    (folder / "config/config.yaml").write_text(yaml.safe_dump(CONFIG))
    rows = "".join(f"d{k}\tdata/simulated_00{k}.tsv\n" for k in range(DESIGN.datasets))
    (folder / "config/datasets.tsv").write_text(f"dataset\ttranscripts\n{rows}")
    return folder


@pytest.fixture(scope="session")
def undisturbed(inputs, tmp_path_factory):
    study = shutil.copytree(inputs, tmp_path_factory.mktemp("undisturbed") / "study")
    run(study, "families")
    return study


@pytest.fixture
def fresh(inputs, tmp_path):
    return shutil.copytree(inputs, tmp_path / "study")


@pytest.fixture
def finished(undisturbed, tmp_path):
    return shutil.copytree(undisturbed, tmp_path / "study")
