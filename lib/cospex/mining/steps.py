"""The jobs of a search, from files to files. A `shard` is such as `2-of-8`, and a `search` is
named as `search_key` does."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cospex.kinds import FAMILIES, KINDS, kinds_of
from cospex.mining import stage_files
from cospex.mining.miner import Miner
from cospex.mining.pipeline import miner_of
from cospex.mining.results import write_results
from cospex.mining.search import Harvest
from cospex.mining.significance.stability import RESAMPLES
from cospex.mining.tables.joining import joined
from cospex.networks.build import StudyFactors, layer_names
from cospex.networks.store import open_networks
from cospex.paths import ResultPaths, search_key
from cospex.profiles.cohorts import describe_cohorts, searches_of, unsearched
from cospex.profiles.study import Study, load_study
from cospex.runtime.logs import tell

# A job's files, by their role: its `searches`, `resamples` and `shuffles`.
Files = Mapping[str, Any]


def open_miner(
    paths: ResultPaths, search: str, settings: dict[str, Any], cores: int
) -> Miner | None:
    """None if the study, now that it is read, has no such search. Its files then hold nothing."""
    (study, networks), kind = _opened(paths), KINDS[search.partition(".")[0]]
    for name in searches_of(study, kind, settings):
        if search_key(kind, name) == search:
            return miner_of(name, study, networks, kind, settings, cores)
    return None


def write_search(miner: Miner | None, output: str) -> None:
    stage_files.save_harvest(miner.search(*miner.points) if miner else Harvest(), output)


def write_resamples(miner: Miner | None, files: Files, shard: str, output: str) -> None:
    numbers = range(RESAMPLES)[_part(shard)]
    found = miner.resample(_candidates(miner, files), numbers) if miner else {}
    stage_files.save_resamples(found, output)


def write_shuffles(miner: Miner | None, files: Files, shard: str, output: str) -> None:
    """The first ones or, given those, the further ones."""
    found = {}
    if miner and (first := stage_files.load_shuffles(files.get("shuffles", ()))):
        found = miner.shuffling.further(_findings(miner, files).families, first, _part(shard))
    elif miner:
        found = miner.shuffling.first(_part(shard))
    stage_files.save_shuffles(found, output)


def write_tables(
    paths: ResultPaths, name: str, settings: dict[str, Any], files: Files, cores: int
) -> None:
    """A kind that is not searched has tables without rows. A search that the sheets did not
    foretell is run here."""
    (study, networks), kind, found = _opened(paths), KINDS[name], []
    kinds = kinds_of(layer_names(study.nodes))
    if kind == FAMILIES:  # Its job is part of every run, so this is told once.
        tell(filter(None, [say(study, kinds, settings) for say in (unsearched, describe_cohorts)]))
    for within in searches_of(study, kind, settings) if kind in kinds else ():
        miner = miner_of(within, study, networks, kind, settings, cores)
        key = search_key(kind, within)
        own = {
            role: [file for file in files.get(role, ()) if Path(file).parent.name == key]
            for role in ("searches", "resamples", "shuffles")
        }
        found.append(
            miner.tables(_findings(miner, own), stage_files.load_shuffles(own["shuffles"]))
            if own["searches"]
            else miner.run()
        )
    write_results(joined(found, kind, settings["mining"]["merge_overlap"]), paths.home(kind))


def _opened(paths: ResultPaths) -> tuple[Study, StudyFactors]:
    study = load_study(paths.study, None)
    listings = {layer: [paths.listing.format(layer=layer)] for layer in layer_names(study.nodes)}
    return study, open_networks(listings, study)


def _candidates(miner: Miner, files: Files) -> Harvest:
    return miner.candidates(map(stage_files.load_harvest, files["searches"]))


def _findings(miner: Miner, files: Files) -> Harvest:
    return miner.findings(_candidates(miner, files), stage_files.load_resamples(files["resamples"]))


def _part(shard: str) -> slice:
    number, count = map(int, shard.split("-of-"))
    return slice(number - 1, None, count)
