NETWORKS = {layer: [PATHS.listing.format(layer=layer)] for layer in LAYERS}


# Each dataset's files are pieces of this job, so that it builds only those that are due.
rule build_networks:
    input:
        PATHS.study,
    output:
        NETWORKS.values(),
    log:
        f"{PATHS.logs}/networks.log",
    benchmark:
        f"{PATHS.logs}/networks.benchmark.tsv"
    conda:
        ENVIRONMENT
    threads: workers("build_networks")
    resources:
        **needs("build_networks"),
    params:
        settings={
            key: SETTINGS["network"][key] for key in ("gene_weights", "inclusion")
        },
        sources=SOURCES,
    script:
        adaptor("build_networks")


rule networks:
    input:
        NETWORKS.values(),
