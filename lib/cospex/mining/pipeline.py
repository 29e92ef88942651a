"""From a study and its networks to the tables of each kind of finding."""

from collections.abc import Mapping
from typing import Any

from cospex.kinds import FAMILIES, KINDS, Kind, kinds_of
from cospex.mining.cohort_miner import CohortMiner
from cospex.mining.miner import Miner
from cospex.mining.results import Results, no_results
from cospex.mining.tables.joining import joined
from cospex.networks.build import StudyFactors, build_networks, layer_names
from cospex.profiles.cohorts import searches_of
from cospex.profiles.study import Study


def mine(
    study: Study,
    config: Mapping[str, Any],
    kind: Kind = FAMILIES,
    cores: int = 1,
    networks: StudyFactors | None = None,
) -> Results:
    """One kind's tables for a whole study, under a complete config. Its `networks` are built
    if they are not given."""
    if kind not in kinds_of(layer_names(study.nodes)):
        return no_results()
    networks = networks or build_networks(study, config["network"], cores=cores, kind=kind)
    searches = searches_of(study, kind, dict(config))
    found = [miner_of(name, study, networks, kind, config, cores).run() for name in searches]
    return joined(found, kind, config["mining"]["merge_overlap"])


def mine_all(
    study: Study, config: Mapping[str, Any], cores: int = 1, networks: StudyFactors | None = None
) -> dict[Kind, Results]:
    networks = networks or build_networks(study, config["network"], cores=cores)
    return {kind: mine(study, config, kind, cores, networks) for kind in KINDS.values()}


def miner_of(
    within: str, whole: Study, networks: StudyFactors, kind: Kind, config: Mapping, cores: int
) -> Miner:
    """Of one of `searches_of`."""
    serving = whole.serving(kind)
    study = Study(whole.nodes, tuple(whole.datasets[k] for k in serving))
    own = {layer: [each[k] for k in serving] for layer, each in networks.items()}
    if within:
        return CohortMiner(study.names.index(within), study, own, kind, config, cores)
    return Miner(study, own, kind, config, cores)
