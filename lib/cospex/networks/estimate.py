"""What a run of a study will take, by the sizes of its networks."""

from dataclasses import dataclass

from cospex.config import Config
from cospex.profiles.study import Study
from cospex.runtime.resources import ANALYSIS, INDEX, search_need

# A node has 30 neighbours and a twin, and a row in its profile's table.
_BYTES_A_NODE = 124 + 60
_SECONDS_A_JOB = 1.5


@dataclass(frozen=True)
class Estimate:
    """The bytes of the profiles and networks, those that the largest job needs, and CPU time."""

    disk: float
    memory: float
    seconds: float


def estimate(study: Study, config: Config) -> Estimate:
    sizes = [(len(own), len(d.samples)) for d in study.datasets for own in (d.genes, d.exons)]
    # Values, whitened rows and, for about a third of the nodes, a host's abundance.
    disk = sum(nodes * (_BYTES_A_NODE + 15 * samples) for nodes, samples in sizes)
    needs = INDEX, ANALYSIS, search_need(config["mining"], [nodes for nodes, _ in sizes])
    neighbours = sum(nodes**2 / 2 * (0.9e-9 + 0.025e-9 * samples) for nodes, samples in sizes)
    jobs = _SECONDS_A_JOB * (len(study.datasets) + 20)
    seconds = jobs + neighbours + sum(need.seconds for need in needs) * disk / 1e6
    return Estimate(disk, max(need.memory(disk) for need in needs), seconds)
