from cospex.kinds import EXPRESSION, FAMILIES, KINDS, SPLICING
from cospex.mining.results import COLUMNS
from cospex.runtime.settings import settings_to_record

MINING = SETTINGS["mining"]
MINED_TABLES = {
    kind: {name: PATHS.table(name, kind) for name in COLUMNS} for kind in KINDS.values()
}
RESULTS = MINED_TABLES[FAMILIES]
SHUFFLES = SETTINGS["significance"]["shuffles"]
STORE = {"study": PATHS.study, **NETWORKS}
# The same for both searches, by which readers know their tables to be of one run.
SEARCH_SETTINGS = {
    "seed": SETTINGS["seed"],
    "mining": MINING,
    "programmes": SETTINGS["programmes"],
    "significance": {"shuffles": SHUFFLES},
}


rule mine_families:
    input:
        **STORE,
    output:
        **RESULTS,
        settings=PATHS.settings,
    log:
        f"{PATHS.logs}/families.log",
    benchmark:
        f"{PATHS.logs}/families.benchmark.tsv"
    conda:
        ENVIRONMENT
    threads: workers("mine_families")
    resources:
        **needs("mine_families"),
    params:
        kinds=[FAMILIES.name],
        settings=SEARCH_SETTINGS,
        recorded=settings_to_record(SETTINGS, INPUTS.gene_ids),
        sources=SOURCES,
    script:
        adaptor("mine")


rule mine_programmes:
    input:
        **STORE,
    output:
        MINED_TABLES[SPLICING].values(),
        MINED_TABLES[EXPRESSION].values(),
    log:
        f"{PATHS.logs}/programmes.log",
    benchmark:
        f"{PATHS.logs}/programmes.benchmark.tsv"
    conda:
        ENVIRONMENT
    threads: workers("mine_programmes")
    resources:
        **needs("mine_programmes"),
    params:
        kinds=[SPLICING.name, EXPRESSION.name],
        settings=SEARCH_SETTINGS,
        sources=SOURCES,
    script:
        adaptor("mine")


# With the networks, so that one which is damaged is built again.
rule families:
    input:
        rules.mine_families.output,
        NETWORKS.values(),


rule programmes:
    input:
        rules.mine_programmes.output,
        NETWORKS.values(),
