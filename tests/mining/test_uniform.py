from dataclasses import replace

import numpy as np
import pytest
from mining.test_search import SMALL, mined

from cospex.mining.paper.mask import Mask
from cospex.mining.paper.uniform_ranking import masked_products
from cospex.networks.matrices import MatrixStack
from cospex.simulate.modules import simulate
from cospex.simulate.recovery import cores_of, recovery


def test_masked_products_equal_those_of_a_tensor_with_zeros():
    rng, mask, nodes = np.random.default_rng(1), Mask(), np.arange(60)
    upper = np.triu(rng.integers(256, size=(3, 60, 60), dtype=np.uint8), 1)
    tensor = upper + upper.transpose(0, 2, 1)
    stack = MatrixStack(list(tensor.copy()), [nodes] * 3, nodes)
    for cluster in (np.arange(10), np.arange(5, 30)):
        mask.add(cluster)
        tensor[:, cluster[:, None], cluster] = 0
    vector = rng.random(60)
    np.testing.assert_allclose(masked_products(stack, mask)(vector), tensor @ vector / 255, 1e-4)


@pytest.mark.parametrize("core", ["prefix", "refined"])
def test_the_uniform_start_finds_modules_that_dominate(core):
    planted = simulate(replace(SMALL, modules=2, recurrences=(6,), decoys=0, loading=0), 1)
    settings = {"start": "uniform", "core": core, "rounds": 4, "iterations": 100}
    families = mined(planted.study, 1, grid=[{"lambda": 1, "mu": 1}], **settings).families
    assert recovery(cores_of(families, planted.study), planted.coupled).recovered.all()
    assert families["q_value"][0] == 0.5
