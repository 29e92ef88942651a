include: "search_plan.smk"


rule search:
    input:
        STORE,
    output:
        PATHS.search,
    log:
        f"{PATHS.logs}/search/{{search}}/point.{{point}}.log",
    benchmark:
        f"{PATHS.logs}/search/{{search}}/point.{{point}}.benchmark.tsv"
    wildcard_constraints:
        search=SEARCH_PATTERN,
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
        searches=lambda wildcards: searches(wildcards.search),
    output:
        PATHS.resamples,
    log:
        f"{PATHS.logs}/search/{{search}}/resamples.{{shard}}.log",
    benchmark:
        f"{PATHS.logs}/search/{{search}}/resamples.{{shard}}.benchmark.tsv"
    wildcard_constraints:
        search=SEARCH_PATTERN,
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
        f"{PATHS.logs}/search/{{search}}/first_shuffles.{{shard}}.log",
    benchmark:
        f"{PATHS.logs}/search/{{search}}/first_shuffles.{{shard}}.benchmark.tsv"
    wildcard_constraints:
        search=SEARCH_PATTERN,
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
        f"{PATHS.logs}/search/{{search}}/further_shuffles.{{shard}}.log",
    benchmark:
        f"{PATHS.logs}/search/{{search}}/further_shuffles.{{shard}}.benchmark.tsv"
    wildcard_constraints:
        search=SEARCH_PATTERN,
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
        **all_stages(FAMILIES),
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
        unpack(lambda wildcards: all_stages(KINDS[wildcards.kind])),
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
