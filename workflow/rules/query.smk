from cospex.query.listed import TABLES, listed_queries

QUERIES = listed_queries(SETTINGS["queries"])
QUERY_FILES = [
    f"{PATHS.query(name)}/{table}.tsv" for name in QUERIES for table in TABLES
]


rule diagnostics:
    input:
        study=PATHS.study,
        dropped=rules.index.output.dropped,
        networks=[path for layer in LAYERS for path in NETWORKS[layer]],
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
        **needs("diagnostics"),
    params:
        seed=SETTINGS["seed"],
        sources=SOURCES,
    script:
        adaptor("diagnostics")


if QUERIES:

    rule answer_queries:
        input:
            study=PATHS.study,
            dropped=rules.index.output.dropped,
            networks=[path for layer in LAYERS for path in NETWORKS[layer]],
            families=[tables["families"] for tables in MINED_TABLES.values()],
        output:
            QUERY_FILES,
        log:
            f"{PATHS.logs}/queries.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **needs("answer_queries"),
        params:
            queries=QUERIES,
            settings=SETTINGS["query"],
            seed=SETTINGS["seed"],
            sources=SOURCES,
        script:
            adaptor("answer_queries")


rule queries:
    input:
        QUERY_FILES,
