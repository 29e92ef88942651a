from dataclasses import asdict

from cospex.enrichment.plan import FOLDER, SUMMARY_TABLES, TRANSCRIPTION


include: "references.smk"


ENRICHMENT_CODE = source_hash("enrichment", "readers")
OUTCOME = f"{FOLDER}/draws/{{reference}}.npz"


def outcomes(keys):
    return {key: OUTCOME.format(reference=key) for key in keys if key in PLAN.analyses}


def reference_megabytes(key):
    """Of an analysis' files but the genome, which is read a chromosome at a time."""
    analysis = PLAN.analyses[key]
    paths = [
        Path(path) for path in analysis.inputs if path != analysis.files.get("genome")
    ]
    return sum(path.stat().st_size for path in paths if path.exists()) / 2**20


def enrichment_memory(wildcards, input):
    key = wildcards.get("reference", "interactions")
    # Beyond 100 MB, most of a file is other organisms' rows or peaks, and those cost little.
    references = min(30 * reference_megabytes(key), 3000)
    chromosome = (
        min(20 * input.size_mb, 1500) if "genome" in PLAN.analyses[key].files else 0
    )
    return int(600 + references + chromosome)


rule enrich:
    input:
        study=STUDY_FILE,
        results=RESULTS.values(),
        references=lambda wildcards: PLAN.analyses[wildcards.reference].inputs,
    output:
        table=f"{FOLDER}/{{reference}}.tsv",
        outcome=OUTCOME,
    log:
        "logs/enrich/{reference}.log",
    benchmark:
        "logs/enrich/{reference}.benchmark.tsv"
    wildcard_constraints:
        reference="|".join(sorted(PLAN.analyses.keys() - {"interactions"})) or "(?!)",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=enrichment_memory,
        runtime=lambda wildcards, input: int(15 + input.size_mb / 50),
    params:
        analysis=lambda wildcards: asdict(PLAN.analyses[wildcards.reference]),
        seed=SETTINGS["seed"],
        code=ENRICHMENT_CODE,
    script:
        adaptor("enrich")


if "interactions" in PLAN.analyses:

    rule link_factors:
        input:
            **outcomes([*TRANSCRIPTION, "splicing_motifs"]),
            study=STUDY_FILE,
            results=RESULTS.values(),
            references=PLAN.analyses["interactions"].inputs,
        output:
            table=f"{FOLDER}/interactions.tsv",
            pairs=f"{FOLDER}/pairs.tsv",
            outcome=OUTCOME.format(reference="interactions"),
        log:
            "logs/link_factors.log",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=enrichment_memory,
            runtime=lambda wildcards, input: int(15 + input.size_mb / 50),
        params:
            analysis=asdict(PLAN.analyses["interactions"]),
            factor_references=list(outcomes([*TRANSCRIPTION, "splicing_motifs"])),
            code=ENRICHMENT_CODE,
        script:
            adaptor("link_factors")


rule summarise_enrichment:
    input:
        outcomes=outcomes(PLAN.analyses).values(),
        results=RESULTS.values(),
    output:
        **{table: f"{FOLDER}/{table}.tsv" for table in SUMMARY_TABLES},
        figures=multiext(f"{FOLDER}/folds", ".svg", ".png"),
    log:
        "logs/summarise_enrichment.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=lambda wildcards, input: int(600 + 30 * input.size_mb),
        runtime=10,
    params:
        references=[analysis.name for analysis in PLAN.analyses.values()],
        skipped=PLAN.skipped,
        min_datasets=SETTINGS["mining"]["min_datasets"],
        min_heaviness=SETTINGS["mining"]["min_heaviness"],
        code=ENRICHMENT_CODE,
    script:
        adaptor("summarise_enrichment")


rule enrichment:
    input:
        rules.summarise_enrichment.output,
        expand(f"{FOLDER}/{{reference}}.tsv", reference=PLAN.analyses),
