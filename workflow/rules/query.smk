from cospex.query.listed import TABLES, listed_queries

QUERIES = listed_queries(SETTINGS["queries"])
QUERY_FILES = [
    f"{PATHS.query(name)}/{table}.tsv" for name in QUERIES for table in TABLES
]


rule diagnostics:
    input:
        study=PATHS.study,
        dropped=rules.index.output.dropped,
        networks=rules.index.output.listings,
    output:
        PATHS.table("diagnostics"),
    log:
        f"{PATHS.logs}/diagnostics.log",
    benchmark:
        f"{PATHS.logs}/diagnostics.benchmark.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(ANALYSIS),
    params:
        seed=SETTINGS["seed"],
        content=content(),
        damage=damage("diagnostics"),
    script:
        adaptor("diagnostics")


if QUERIES:

    rule answer_queries:
        input:
            study=PATHS.study,
            dropped=rules.index.output.dropped,
            networks=rules.index.output.listings,
            families=[tables["families"] for tables in MINED_TABLES.values()],
        output:
            QUERY_FILES,
        log:
            f"{PATHS.logs}/queries.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **needs(ANALYSIS),
        params:
            queries=QUERIES,
            settings=SETTINGS["query"],
            seed=SETTINGS["seed"],
            content=content(),
            damage=damage("answer_queries"),
        script:
            adaptor("answer_queries")


rule queries:
    input:
        QUERY_FILES,
        PATHS.sheets,
