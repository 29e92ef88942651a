from dataclasses import asdict

from cospex.profiles.inputs import require_inputs

INPUTS = require_inputs(SETTINGS)
ENTRIES = {file_key(entry.name): entry for entry in INPUTS.entries}
LAYERS = INPUTS.layers
INPUT_FILES = INPUTS.files
STORE = [PATHS.study, *expand(PATHS.listing, layer=LAYERS)]
TAXON = {"taxon": SETTINGS["references"]["taxon"] if INPUTS.gene_ids else 0}
NAMED_EXONS = {
    key: INPUTS.exons if own.inclusion else "" for key, own in ENTRIES.items()
}
WILDCARD_VALUES.update(key=list(ENTRIES))


include: "recount3.smk"


if INPUTS.annotation:

    rule catalogue:
        input:
            given(INPUTS.annotation),
            RECORDS_BEGAN,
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
            **needs(REFERENCES, unpacked_bytes),
        params:
            inclusion_rule=SETTINGS["profiles"]["inclusion_rule"],
            content=content(INPUTS.annotation),
            damage=damage("catalogue"),
        script:
            adaptor("catalogue")


rule prepare_dataset:
    input:
        tables=lambda wildcards: given(ENTRIES[wildcards.key].files),
        exons=lambda wildcards: given(NAMED_EXONS[wildcards.key]),
        catalogue=PATHS.catalogue if INPUTS.annotation else [],
        gene_ids=given(INPUTS.gene_ids),
        records=RECORDS_BEGAN,
    output:
        profile=PATHS.profile,
        networks=expand(PATHS.network, layer=LAYERS, allow_missing=True),
    log:
        f"{PATHS.logs}/profiles/datasets/{{key}}.log",
    benchmark:
        f"{PATHS.logs}/profiles/datasets/{{key}}.benchmark.tsv"
    wildcard_constraints:
        key="|".join(map(re.escape, ENTRIES)),
    conda:
        ENVIRONMENT
    resources:
        **needs(READING, lambda input: unpacked_bytes(input.tables)),
    params:
        # The sheet's name is only for messages.
        entry=lambda wildcards: without(asdict(ENTRIES[wildcards.key]), "samples_sheet"),
        layers=list(LAYERS),
        settings={
            "profiles": without(SETTINGS["profiles"], "min_presence"),
            "network": without(SETTINGS["network"], "genes", "layers"),
            "references": TAXON,
        },
        content=lambda wildcards: content(
            *ENTRIES[wildcards.key].files, NAMED_EXONS[wildcards.key], INPUTS.gene_ids
        )(wildcards),
        damage=damage("prepare_dataset"),
    script:
        adaptor("prepare_dataset")


rule index:
    input:
        profiles=expand(PATHS.profile, key=ENTRIES),
        networks=expand(PATHS.network, key=ENTRIES, layer=LAYERS),
        catalogue=PATHS.catalogue if INPUTS.annotation else [],
        gene_ids=given(INPUTS.gene_ids),
    output:
        study=PATHS.study,
        listings=expand(PATHS.listing, layer=LAYERS),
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
    threads: workers(INDEX)
    resources:
        **needs(INDEX),
    params:
        exons_only=LAYERS == ("exons",),
        settings={
            "profiles": SETTINGS["profiles"],
            "network": {"genes": SETTINGS["network"]["genes"]},
            "references": TAXON,
        },
        content=content(),
        damage=damage("index"),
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
    params:
        content=content(*INPUTS.sheets),
        damage=damage("checksum_sheets"),
    script:
        adaptor("checksum_inputs")


rule networks:
    input:
        STORE,
        PATHS.sheets,
        RUN_TABLE,
