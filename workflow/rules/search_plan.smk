from contextlib import suppress
from zipfile import BadZipFile

from cospex.errors import InputError
from cospex.kinds import EXPRESSION, FAMILIES, KINDS, SPLICING
from cospex.mining.grid import grid_points
from cospex.paths import MINED_TABLES as TABLE_NAMES, search_key
from cospex.profiles.study import load_datasets
from cospex.runtime.resources import SEARCH, search_need
from cospex.runtime.settings import settings_to_record

MINING = SETTINGS["mining"]
MINED_TABLES = {
    kind: {name: PATHS.table(name, kind) for name in TABLE_NAMES}
    for kind in KINDS.values()
}
POINTS = {
    f"lambda{weight}_mu{coupling}": {"lambda": weight, "mu": coupling}
    for weight, coupling in grid_points(MINING, len(LAYERS) == 2)
}
# The same for all kinds, by which readers know their tables to be of one run.
SEARCH_SETTINGS = {
    "seed": SETTINGS["seed"],
    "mining": MINING,
    "programmes": SETTINGS["programmes"],
    "network": SETTINGS["network"],
    "significance": {"shuffles": SETTINGS["significance"]["shuffles"]},
}
CORES_A_SHARD = 4


def planned_searches(kind):
    """As far as the sheets tell. Only the jobs know a dataset's size, and its shared samples."""
    layers = [kind.layer] if kind.layer else LAYERS
    serving = [entry for entry in INPUTS.entries if all(map(entry.has, layers))]
    if kind not in kinds_of(LAYERS) or not serving:
        return []
    lone = len({entry.group or f"\t{entry.name}" for entry in serving}) == 1
    within = lone or (kind.layer and SETTINGS["programmes"]["within_datasets"])
    names = [""] * (not lone) + [entry.name for entry in serving if within]
    return [search_key(kind, name) for name in names]


SEARCHES = [search for kind in KINDS.values() for search in planned_searches(kind)]
SEARCH_PATTERN = "|".join(map(re.escape, SEARCHES)) or "(?!)"


def shard_count():
    """One machine keeps the count of the shards that are there, or other cores would rerun them."""
    made = glob_wildcards(PATHS.resamples).shard
    if made and (workflow.local_exec or not workflow.is_main_process):
        count = max(int(shard.rpartition("-")[2]) for shard in made)
    else:
        count = max(CORES // CORES_A_SHARD, 1)
    return min(count, SETTINGS["significance"]["shards"])


def shards_of(count):
    return [f"{number}-of-{count}" for number in range(1, int(count) + 1)]


SHARDS = shards_of(shard_count())
# The kinds run side by side, and each one's shuffles beside its resamples.
SHARD_WORKERS = max(CORES // (2 * len(SHARDS)), 1)
WILDCARD_VALUES.update(
    kind=list(KINDS), search=SEARCHES, point=[*POINTS, "only"], shard=SHARDS
)


def of_families(search):
    return search.partition(".")[0] == FAMILIES.name


def settings_of(wildcards, *sections):
    """Only those that a stage of a search reads."""
    own = {key: SEARCH_SETTINGS[key] for key in ("seed", "network", *sections)}
    if not of_families(wildcards.search):
        within = {"within_datasets": "." in wildcards.search}
        mining = without(MINING, "grid")
        return own | {"mining": mining, "programmes": SETTINGS["programmes"] | within}
    point = POINTS.get(wildcards.get("point"))
    return own | {"mining": MINING | {"grid": [point]} if point else MINING}


def searches(search):
    points = POINTS if of_families(search) else ["only"]
    return expand(PATHS.search, search=search, point=points)


def sharded(pattern, search, shards=SHARDS):
    return expand(pattern, search=search, shard=shards)


def first_stages(wildcards):
    shards = shards_of(wildcards.shard.rpartition("-")[2])
    return {
        "searches": searches(wildcards.search),
        "resamples": sharded(PATHS.resamples, wildcards.search, shards),
        "shuffles": sharded(PATHS.first_shuffles, wildcards.search, shards),
    }


def all_stages(kind):
    """A lone shard leaves the further shuffles to the merge, which can stop after any of them."""
    own = planned_searches(kind)
    waves = [PATHS.first_shuffles, PATHS.further_shuffles][: min(len(SHARDS), 2)]
    return {
        "searches": [file for search in own for file in searches(search)],
        "resamples": sharded(PATHS.resamples, own),
        "shuffles": sharded(waves if SETTINGS["significance"]["shuffles"] else [], own),
    }


def whole_search():
    """While jobs are planned, the study's file may be missing or damaged."""
    with suppress(InputError, OSError, BadZipFile, KeyError):
        datasets = load_datasets(PATHS.study) if MINING["start"] == "uniform" else ()
        return search_need(
            MINING, [len(n) for d in datasets for n in (d.genes, d.exons)]
        )
    return SEARCH
