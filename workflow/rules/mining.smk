from contextlib import suppress
from zipfile import BadZipFile

from cospex.errors import InputError
from cospex.kinds import EXPRESSION, FAMILIES, KINDS, SPLICING
from cospex.mining.grid import grid_points
from cospex.paths import MINED_TABLES as TABLE_NAMES
from cospex.profiles.study import load_datasets
from cospex.runtime.resources import SEARCH, search_need
from cospex.runtime.settings import settings_to_record

MINING = SETTINGS["mining"]
MINED_TABLES = {
    kind: {name: PATHS.table(name, kind) for name in TABLE_NAMES}
    for kind in KINDS.values()
}
SEARCHED = [kind.name for kind in kinds_of(LAYERS)]
POINTS = {
    f"lambda{weight}_mu{coupling}": {"lambda": weight, "mu": coupling}
    for weight, coupling in grid_points(MINING, len(LAYERS) == 2)
}
# The same for all kinds, by which readers know their tables to be of one run.
SEARCH_SETTINGS = {
    "seed": SETTINGS["seed"],
    "mining": MINING,
    "programmes": SETTINGS["programmes"],
    "significance": {"shuffles": SETTINGS["significance"]["shuffles"]},
}
CORES_A_SHARD = 4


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


def settings_of(wildcards, *sections):
    """Only those that a stage of a kind reads."""
    own = {key: SEARCH_SETTINGS[key] for key in ("seed", *sections)}
    if wildcards.kind != FAMILIES.name:
        mining = without(MINING, "grid")
        return own | {"mining": mining, "programmes": SETTINGS["programmes"]}
    point = POINTS.get(wildcards.get("point"))
    return own | {"mining": MINING | {"grid": [point]} if point else MINING}


def searches(kind):
    points = POINTS if kind == FAMILIES.name else ["only"]
    return expand(PATHS.search, kind=kind, point=points)


def sharded(pattern, kind, shards=SHARDS):
    return expand(pattern, kind=kind, shard=shards)


def first_stages(wildcards):
    shards = shards_of(wildcards.shard.rpartition("-")[2])
    return {
        "searches": searches(wildcards.kind),
        "resamples": sharded(PATHS.resamples, wildcards.kind, shards),
        "shuffles": sharded(PATHS.first_shuffles, wildcards.kind, shards),
    }


def all_stages(kind):
    """A lone shard leaves the further shuffles to the merge, which can stop after any of them."""
    if kind not in SEARCHED:
        return {"searches": []}
    waves = [PATHS.first_shuffles, PATHS.further_shuffles][: min(len(SHARDS), 2)]
    return {
        "searches": searches(kind),
        "resamples": sharded(PATHS.resamples, kind),
        "shuffles": sharded(
            waves if SETTINGS["significance"]["shuffles"] else [], kind
        ),
    }


def whole_search():
    """While jobs are planned, the study's file may be missing or damaged."""
    with suppress(InputError, OSError, BadZipFile, KeyError):
        datasets = load_datasets(PATHS.study) if MINING["start"] == "uniform" else ()
        return search_need(
            MINING, [len(n) for d in datasets for n in (d.genes, d.exons)]
        )
    return SEARCH


rule search:
    input:
        STORE,
    output:
        PATHS.search,
    log:
        f"{PATHS.logs}/search/{{kind}}/point.{{point}}.log",
    benchmark:
        f"{PATHS.logs}/search/{{kind}}/point.{{point}}.benchmark.tsv"
    wildcard_constraints:
        kind="|".join(SEARCHED),
        point="|".join(map(re.escape, [*POINTS, "only"])),
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        **needs(whole_search),
    params:
        settings=lambda wildcards: settings_of(wildcards),
        content=content(),
        damage=damage("search"),
    script:
        adaptor("search")


rule resample:
    input:
        STORE,
        searches=lambda wildcards: searches(wildcards.kind),
    output:
        PATHS.resamples,
    log:
        f"{PATHS.logs}/search/{{kind}}/resamples.{{shard}}.log",
    benchmark:
        f"{PATHS.logs}/search/{{kind}}/resamples.{{shard}}.benchmark.tsv"
    wildcard_constraints:
        kind="|".join(SEARCHED),
    priority: 1
    conda:
        ENVIRONMENT
    threads: workers(SEARCH, SHARD_WORKERS)
    resources:
        **needs(SEARCH),
    params:
        settings=lambda wildcards: settings_of(wildcards),
        content=content(),
        damage=damage("resample"),
    script:
        adaptor("resample")


# These are run whatever is found, so they do not wait for the search.
rule first_shuffles:
    input:
        STORE,
    output:
        PATHS.first_shuffles,
    log:
        f"{PATHS.logs}/search/{{kind}}/first_shuffles.{{shard}}.log",
    benchmark:
        f"{PATHS.logs}/search/{{kind}}/first_shuffles.{{shard}}.benchmark.tsv"
    wildcard_constraints:
        kind="|".join(SEARCHED),
    priority: 1
    conda:
        ENVIRONMENT
    threads: workers(SEARCH, SHARD_WORKERS)
    resources:
        **needs(whole_search),
    params:
        settings=lambda wildcards: settings_of(wildcards, "significance"),
        content=content(),
        damage=damage("first_shuffles"),
    script:
        adaptor("shuffle")


rule further_shuffles:
    input:
        STORE,
        unpack(first_stages),
    output:
        PATHS.further_shuffles,
    log:
        f"{PATHS.logs}/search/{{kind}}/further_shuffles.{{shard}}.log",
    benchmark:
        f"{PATHS.logs}/search/{{kind}}/further_shuffles.{{shard}}.benchmark.tsv"
    wildcard_constraints:
        kind="|".join(SEARCHED),
    conda:
        ENVIRONMENT
    threads: workers(SEARCH, SHARD_WORKERS)
    resources:
        **needs(whole_search),
    params:
        settings=lambda wildcards: settings_of(wildcards, "significance"),
        content=content(),
        damage=damage("further_shuffles"),
    script:
        adaptor("shuffle")


rule merge_families:
    input:
        STORE,
        **all_stages(FAMILIES.name),
    output:
        **MINED_TABLES[FAMILIES],
        settings=PATHS.settings,
    log:
        f"{PATHS.logs}/families.log",
    benchmark:
        f"{PATHS.logs}/families.benchmark.tsv"
    conda:
        ENVIRONMENT
    threads: workers(SEARCH, min(max(CORES // 2, 1), MOST_WORKERS))
    resources:
        **needs(whole_search),
    params:
        settings=SEARCH_SETTINGS,
        recorded=settings_to_record(SETTINGS, INPUTS.gene_ids),
        content=content(),
        damage=damage("merge_families"),
    script:
        adaptor("merge")


rule merge_programmes:
    input:
        STORE,
        unpack(lambda wildcards: all_stages(wildcards.kind)),
    output:
        [PATHS.table(f"{{kind}}/{name}") for name in TABLE_NAMES],
    log:
        f"{PATHS.logs}/{{kind}}.log",
    benchmark:
        f"{PATHS.logs}/{{kind}}.benchmark.tsv"
    wildcard_constraints:
        kind=f"{SPLICING.name}|{EXPRESSION.name}",
    conda:
        ENVIRONMENT
    threads: workers(SEARCH, min(max(CORES // 2, 1), MOST_WORKERS))
    resources:
        **needs(SEARCH),
    params:
        settings=SEARCH_SETTINGS,
        content=content(),
        damage=damage("merge_programmes"),
    script:
        adaptor("merge")


rule families:
    input:
        rules.merge_families.output,
        PATHS.sheets,


rule programmes:
    input:
        MINED_TABLES[SPLICING].values(),
        MINED_TABLES[EXPRESSION].values(),
        PATHS.sheets,
