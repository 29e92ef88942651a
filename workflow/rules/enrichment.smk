from dataclasses import asdict, replace

from cospex.enrichment.plan import TEST_SETTINGS
from cospex.kinds import KINDS


include: "references.smk"


ENRICHMENT_FILES = {
    kind: {name: PATHS.table(f"enrichment/{name}", kind) for name in PLAN.tables}
    for kind in KINDS.values()
}

# A table of every event's words takes 17 kB an event, for families and for programmes.
TESTING = replace(ANALYSIS, fixed=ANALYSIS.fixed + 1.5e9 * ("words" in PLAN.analyses))


if PLAN.analyses:

    # Its priority puts it before the search, so that a bad reference stops the run early. No
    # search job depends on it, or a new reference would repeat the search.
    rule lay_references:
        input:
            study=PATHS.study,
            references=given(PLAN.analysed),
        output:
            PATHS.laid_references,
        log:
            f"{PATHS.logs}/lay_references.log",
        benchmark:
            f"{PATHS.logs}/lay_references.benchmark.tsv"
        priority: EARLY
        conda:
            ENVIRONMENT
        resources:
            **needs(REFERENCES, unpacked_bytes),
        params:
            analyses=[asdict(analysis) for analysis in PLAN.analyses.values()],
            content=content(*PLAN.analysed),
            damage=damage("lay_references"),
        script:
            adaptor("lay_references")


rule enrich:
    input:
        study=PATHS.study,
        results=[
            path for kind in KINDS.values() for path in MINED_TABLES[kind].values()
        ],
        laid=PATHS.laid_references if PLAN.analyses else [],
    output:
        [path for tables in ENRICHMENT_FILES.values() for path in tables.values()],
        [path for kind in KINDS.values() for path in PATHS.fold_figures(kind)],
    log:
        f"{PATHS.logs}/enrich.log",
    benchmark:
        f"{PATHS.logs}/enrich.benchmark.tsv"
    conda:
        ENVIRONMENT
    threads: workers(TESTING, len(KINDS))
    resources:
        **needs(TESTING),
    params:
        tables=PLAN.tables,
        skipped=PLAN.skipped,
        settings={
            "example": SETTINGS["example"],
            "seed": SETTINGS["seed"],
            "enrichment": {key: SETTINGS["enrichment"][key] for key in TEST_SETTINGS},
            "mining": {
                key: SETTINGS["mining"][key]
                for key in ("min_datasets", "min_heaviness")
            },
        },
        content=content(),
        damage=damage("enrich"),
    script:
        adaptor("enrich")


rule enrichment:
    input:
        rules.enrich.output,
        PATHS.sheets,
