"""A small study with a planted regulator, link and traits, and its programmes as if found."""

from functools import cache

import numpy as np

from cospex.kinds import EXPRESSION, SPLICING
from cospex.simulate.modules import Design, simulate
from cospex.simulate.regulation import Regulation, programme_results, regulated

DESIGN = Design(300, 400, 4, (24, 30, 40), modules=4, sizes=(8, 12), recurrences=(4,), decoys=0)


@cache
def planted_study():
    """S1 and G1 are the planted ones. The others are the layers of unrelated modules."""
    simulation = simulate(DESIGN, 3)
    planted = regulated(simulation, Regulation(recurrence=4, regulator=0.8, link=0.7), 3)
    results = {
        kind: programme_results(
            planted.study,
            kind,
            [(getattr(each, kind.layer), np.arange(4)) for each in (planted, *simulation.modules)],
        )
        for kind in (SPLICING, EXPRESSION)
    }
    return planted, results
