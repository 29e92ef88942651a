"""The search within one dataset, whose two halves stand for two datasets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from cospex.kinds import Kind
from cospex.mining import tuning
from cospex.mining.miner import Miner, study_layers
from cospex.mining.model import Layers
from cospex.mining.results import Results
from cospex.mining.search import Harvest
from cospex.mining.significance.nulls import Shuffles
from cospex.mining.significance.stability import FOLDS, Resampling
from cospex.mining.tables.describe import Describer
from cospex.mining.tables.joining import of_search
from cospex.networks.build import StudyFactors, build_networks, stacks_of
from cospex.profiles.cohorts import halves
from cospex.profiles.study import Study


class CohortMiner(Miner):
    """Its findings are described in the `study`, as those of the dataset with this `number`."""

    chance_share = tuning.COHORT_CHANCE_SHARE

    def __init__(
        self,
        number: int,
        study: Study,
        networks: StudyFactors,
        kind: Kind,
        config: Mapping,
        cores: int = 1,
    ) -> None:
        self._number, self._study, self._networks = number, study, networks
        both = Study(study.nodes, halves(study.datasets[number], config["seed"]))
        own = build_networks(both, config["network"], cores=cores, kind=kind)
        config = {**config, "mining": config["mining"] | {"min_datasets": 2}}
        super().__init__(both, own, kind, config, cores)

    def tables(self, findings: Harvest, shuffles: Shuffles) -> Results:
        families = [replace(own, datasets=np.array([self._number])) for own in findings.families]
        results = super().tables(Harvest(families, findings.funnel), shuffles)
        return of_search(results, self._study.names[self._number])

    def _describer(self) -> Describer:
        search = replace(self._finder.search, min_datasets=1)
        layers, least = self._layers_of(self._study, self._networks), self._config["programmes"]
        return Describer(self._study, self._kind, layers, search, least["min_stability"])

    def _resampled(self, numbers: Sequence[int]) -> dict[int, tuple[Layers, Resampling]]:
        """Other halves, or a finding's members and stability would be those of one deal. The
        nodes' spreads are left out: between halves, they are highest in the true members."""
        seed, dealt = self._config["seed"], {}
        for deal in sorted({number % FOLDS for number in numbers}):
            both = Study(
                self._study.nodes, halves(self._study.datasets[self._number], seed, deal + 1)
            )
            networks = build_networks(both, self._config["network"], False, self._cores, self._kind)
            dealt[deal] = self._layers_of(both, networks), Resampling(both.datasets, seed)
        return {number: dealt[number % FOLDS] for number in numbers}

    def _layers_of(self, study: Study, networks: StudyFactors) -> Layers:
        return study_layers(study.part(self._kind), stacks_of(networks, study.nodes, self._kind))
