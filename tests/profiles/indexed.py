"""Index the study in the working directory, and compare two studies."""

import numpy as np

from cospex.config import complete
from cospex.errors import InputError
from cospex.profiles.checkup import check_inputs
from cospex.profiles.inputs import survey_inputs


def index(datasets, **settings):
    """The index of the study in the working directory. Its problems are raised together."""
    config = complete({"datasets": datasets, **settings})
    checkup = check_inputs(survey_inputs(config), config)
    if checkup.problems:
        raise InputError("\n".join(checkup.problems))
    return checkup.index


def assert_same(one, other):
    assert one.nodes.genes["id"].tolist() == other.nodes.genes["id"].tolist()
    assert one.nodes.exons["id"].tolist() == other.nodes.exons["id"].tolist()
    for first, second in zip(one.datasets, other.datasets, strict=True):
        for field in ("genes", "exons", "expression", "inclusion", "host_abundance"):
            np.testing.assert_allclose(getattr(first, field), getattr(second, field), rtol=1e-9)
