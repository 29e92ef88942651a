from dataclasses import asdict

from cospex.paths import PACKAGE
from cospex.profiles import resources as profile_resources
from cospex.profiles.index import index_settings
from cospex.profiles.inputs import require_inputs

INPUTS = require_inputs(SETTINGS)
ENTRIES = {file_key(entry.name): entry for entry in INPUTS.entries}
DATASETS = {key: entry.name for key, entry in ENTRIES.items()}
LAYERS = INPUTS.layers
INPUT_FILES = INPUTS.files

PROFILE_SOURCES = source_hash(
    *sorted(
        f"{package}/{module.name}"
        for package in ("readers", "readers/splicing", "profiles")
        for module in (PACKAGE / package).glob("*.py")
        if module.stem not in ("adjust", "eigengene")  # only later stages use these
    ),
    "readers/references/gene_table.py",
)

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
            mem_mb=lambda _: profile_resources.annotation_memory(INPUTS.annotation),
            runtime=lambda _: profile_resources.runtime([INPUTS.annotation]),
        params:
            inclusion_rule=SETTINGS["profiles"]["inclusion_rule"],
            sources=PROFILE_SOURCES,
        script:
            adaptor("catalogue")


rule profile_dataset:
    input:
        tables=lambda wildcards: given(ENTRIES[wildcards.key].files),
        catalogue=PATHS.catalogue if INPUTS.annotation else [],
        exons=lambda wildcards: given(ENTRIES[wildcards.key].inclusion and INPUTS.exons),
        gene_ids=given(INPUTS.gene_ids),
    output:
        PATHS.profile,
    log:
        f"{PATHS.logs}/profiles/datasets/{{key}}.log",
    benchmark:
        f"{PATHS.logs}/profiles/datasets/{{key}}.benchmark.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards: profile_resources.dataset_memory(
            ENTRIES[wildcards.key], INPUTS.annotation
        ),
        runtime=lambda wildcards: profile_resources.runtime(
            ENTRIES[wildcards.key].files
        ),
    params:
        entry=lambda wildcards: asdict(ENTRIES[wildcards.key]),
        settings={
            key: value
            for key, value in sorted(SETTINGS["profiles"].items())
            if key != "min_presence"
        },
        with_exons="exons" in LAYERS,
        taxon=SETTINGS["references"]["taxon"] if INPUTS.gene_ids else 0,
        sources=PROFILE_SOURCES,
    script:
        adaptor("profile_dataset")


rule index:
    input:
        profiles=expand(PATHS.profile, key=DATASETS),
        catalogue=PATHS.catalogue if INPUTS.annotation else [],
        gene_ids=given(INPUTS.gene_ids),
    output:
        study=PATHS.study,
        genes=PATHS.table("profiles/genes"),
        exons=PATHS.table("profiles/exons"),
        datasets=PATHS.table("profiles/datasets"),
        dropped=PATHS.table("profiles/dropped"),
        shared_samples=PATHS.table("profiles/shared_samples"),
    log:
        f"{PATHS.logs}/profiles/index.log",
    benchmark:
        f"{PATHS.logs}/profiles/index.benchmark.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda _, input: profile_resources.index_memory(
            input.profiles, INPUTS.annotation
        ),
        runtime=lambda _, input: profile_resources.runtime(input.profiles),
    params:
        settings=index_settings(SETTINGS, LAYERS == ("exons",)),
        taxon=SETTINGS["references"]["taxon"] if INPUTS.gene_ids else 0,
        sources=PROFILE_SOURCES,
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
