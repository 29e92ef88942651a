from dataclasses import asdict

import numpy as np
import pytest

from cospex.errors import InputError
from cospex.networks.build import own_network
from cospex.networks.matrices import MatrixStack
from cospex.networks.sampling import Sampling, sampled_network
from cospex.networks.store import open_network, write_network
from cospex.simulate.modules import Design, simulate


def symmetric(size):
    upper = np.triu(np.random.default_rng(1).integers(256, size=(size, size), dtype=np.uint8), 1)
    return upper + upper.T


STUDY = simulate(Design(genes=8, exons=11, datasets=1, modules=0, decoys=0), 1).study
NETWORK = own_network(STUDY.datasets[0], STUDY.nodes, "exons", {"inclusion": "adjusted"})


@pytest.fixture
def stored(tmp_path):
    write_network(tmp_path / "a.net", NETWORK)
    return tmp_path / "a.net"


def test_a_network_comes_back_whole_and_its_file_cannot_be_altered(stored):
    open_network(stored).whitened[:] = 0
    np.testing.assert_equal(asdict(open_network(stored)), asdict(NETWORK))


@pytest.mark.parametrize("length", [0, 10, 155])
def test_a_short_file_is_refused(stored, length):
    stored.write_bytes(stored.read_bytes()[:length])
    with pytest.raises(InputError, match="cut short"):
        open_network(stored)


def test_sampling_keeps_heavy_edges_and_light_ones_at_the_papers_rate():
    weights = symmetric(1500)
    stack = MatrixStack([weights], [np.arange(1500)], np.arange(1500))
    sampled = sampled_network(stack, 0, Sampling(0.4, 3, 0.1), 1, "a.genes")
    heavy = weights / 255 >= 0.4
    np.testing.assert_array_equal(sampled, sampled.T)
    np.testing.assert_array_equal(sampled[heavy], weights[heavy])
    assert set(sampled[~heavy].tolist()) == {0, 102}
    for low in (40, 60, 80):
        band = (weights >= low) & (weights < low + 20)
        chance = 0.1 * (weights[band] / 255 / 0.4) ** 3
        assert (sampled[band] > 0).mean() == pytest.approx(chance.mean(), rel=0.1)
