from cospex.config.addresses import local_path

ASSOCIATION_FILES = PATHS.associations
SAMPLES_SHEET = os.path.expanduser(SETTINGS.get("samples", ""))
# As local paths, so that no address with its credentials reaches Snakemake's records.
CANDIDATE_FILES = {
    key: local_path(SETTINGS["references"].get(key, ""))
    for key in ("regulators", "gene_ids")
}
CANDIDATE_TERMS = {
    role: local_path(source)
    for role, source in SETTINGS["references"].get("go", {}).items()
    if not CANDIDATE_FILES["regulators"]
}


rule associate:
    input:
        study=PATHS.study,
        results=[path for tables in MINED_TABLES.values() for path in tables.values()],
        enrichment=[
            tables[name]
            for tables in ENRICHMENT_FILES.values()
            for name in (
                "matches",
                "motif_positions",
                "splicing_targets",
                *PLAN.analyses,
            )
        ],
        references=given([*CANDIDATE_FILES.values(), *CANDIDATE_TERMS.values()]),
    output:
        without(ASSOCIATION_FILES, "traits", "sample_traits").values(),
    log:
        f"{PATHS.logs}/associations.log",
    benchmark:
        f"{PATHS.logs}/associations.benchmark.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(ANALYSIS),
    params:
        references=CANDIDATE_FILES
        | {"go": CANDIDATE_TERMS, "taxon": SETTINGS["references"]["taxon"]},
        content=content(*CANDIDATE_FILES.values(), *CANDIDATE_TERMS.values()),
        damage=damage("associate"),
    script:
        adaptor("associate")


rule relate_traits:
    input:
        study=PATHS.study,
        results=rules.associate.input.results,
        samples=given(SAMPLES_SHEET),
        metadata=given(METADATA_FILES),
        # Every target renews this, so readers see when a run has had other traits.
        sheets=PATHS.sheets,
    output:
        ASSOCIATION_FILES["traits"],
        ASSOCIATION_FILES["sample_traits"],
    log:
        f"{PATHS.logs}/traits.log",
    benchmark:
        f"{PATHS.logs}/traits.benchmark.tsv"
    conda:
        ENVIRONMENT
    resources:
        **needs(ANALYSIS),
    params:
        recount3=INPUTS.recount3,
        content=content(SAMPLES_SHEET, *METADATA_FILES),
        damage=damage("relate_traits"),
    script:
        adaptor("relate_traits")


rule regulators:
    input:
        ASSOCIATION_FILES.values(),
