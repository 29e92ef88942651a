from cospex.profiles.inputs import require_inputs

INPUTS = require_inputs(SETTINGS)
DATASETS = {file_key(entry.name): entry.name for entry in INPUTS.entries}
LAYERS = INPUTS.layers
INPUT_FILES = INPUTS.files

if INPUTS.annotation:

    rule catalogue:
        input:
            given(INPUTS.annotation),
        output:
            PATHS.catalogue,
        log:
            f"{PATHS.logs}/profiles/annotation.log",
        benchmark:
            f"{PATHS.logs}/profiles/annotation.benchmark.tsv"
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **needs("catalogue"),
        params:
            inclusion_rule=SETTINGS["profiles"]["inclusion_rule"],
            sources=SOURCES,
        script:
            adaptor("catalogue")


# Each dataset's profile is a piece of this job, so that it reads only the tables that are due.
rule index:
    input:
        tables=given(sorted({file for entry in INPUTS.entries for file in entry.files})),
        catalogue=PATHS.catalogue if INPUTS.annotation else [],
        exons=given(INPUTS.exons),
        gene_ids=given(INPUTS.gene_ids),
    output:
        study=PATHS.study,
        genes=PATHS.table("profiles/genes"),
        exons=PATHS.table("profiles/exons"),
        datasets=PATHS.table("profiles/datasets"),
        dropped=PATHS.table("profiles/dropped"),
        shared_samples=PATHS.table("profiles/shared_samples"),
        sample_quality=PATHS.table("sample_quality"),
    log:
        f"{PATHS.logs}/profiles/index.log",
    benchmark:
        f"{PATHS.logs}/profiles/index.benchmark.tsv"
    conda:
        ENVIRONMENT
    threads: workers("index")
    resources:
        **needs("index"),
    params:
        inputs=INPUTS.plain(),
        settings={
            "profiles": SETTINGS["profiles"],
            "network": {"genes": SETTINGS["network"]["genes"]},
            "references": {
                "taxon": SETTINGS["references"]["taxon"] if INPUTS.gene_ids else 0
            },
        },
        sources=SOURCES,
    script:
        adaptor("index")


# Other jobs get only their own rows of the sheets. By this one's record, readers see a change.
rule checksum_sheets:
    input:
        study=PATHS.study,
        files=given(INPUTS.sheets),
    output:
        PATHS.sheets,
    log:
        f"{PATHS.logs}/profiles/sheets.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=300,
        runtime=5,
    script:
        adaptor("checksum_inputs")
