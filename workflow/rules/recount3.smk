from cospex.readers.recount3.layout import METADATA, Mirror, origin_of

MIRROR = Mirror.of(SETTINGS["recount3"])
RECOUNT3 = INPUTS.recount3_by_accession
METADATA_FILES = sorted(
    path
    for study in RECOUNT3.values()
    for role, path in study["files"].items()
    if role in METADATA
)
RUN_TABLE = [PATHS.runs] if RECOUNT3 else []
DOWNLOADING = {"mem_mb": 1000, "runtime": 24 * 60}

if RECOUNT3:
    # For `cospex score`, which takes the annotation that the run has recorded.
    SETTINGS["annotation"] = INPUTS.annotation

    rule list_runs:
        input:
            given(METADATA_FILES),
        output:
            PATHS.runs,
        log:
            f"{PATHS.logs}/profiles/runs.log",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1000,
            runtime=30,
        params:
            studies=RECOUNT3,
            content=content(*METADATA_FILES),
            damage=damage("list_runs"),
        script:
            adaptor("list_runs")


if RECOUNT3 and MIRROR.is_remote:
    MIRROR.hand_over()
    ANNOTATION_PLACES = {
        Path(place).name: place for place in MIRROR.annotation.values()
    }
    WILDCARD_VALUES.update(accession=list(RECOUNT3), gtf=list(ANNOTATION_PLACES))

    # These run locally, since a cluster's compute nodes often have no internet.
    rule download_annotation:
        output:
            MIRROR.path("{gtf}"),
        log:
            f"{PATHS.logs}/recount3/{{gtf}}.log",
        wildcard_constraints:
            gtf="|".join(map(re.escape, ANNOTATION_PLACES)),
        localrule: True
        conda:
            ENVIRONMENT
        resources:
            **DOWNLOADING,
        params:
            place=lambda wildcards: ANNOTATION_PLACES[wildcards.gtf],
            damage=damage("download_annotation"),
        script:
            adaptor("download_annotation")

    # A rule for each origin, as their files differ.
    ROLES = {origin_of(name): study["files"] for name, study in RECOUNT3.items()}
    for origin, roles in ROLES.items():

        rule:
            name:
                f"download_{origin}"
            output:
                [
                    MIRROR.path(place)
                    for role, place in MIRROR.study("{accession}", origin).items()
                    if role in roles
                ],
            log:
                f"{PATHS.logs}/recount3/{{accession}}.log",
            wildcard_constraints:
                accession="|".join(RECOUNT3),
            localrule: True
            conda:
                ENVIRONMENT
            resources:
                **DOWNLOADING,
            params:
                study=lambda wildcards: RECOUNT3[wildcards.accession],
                damage=damage(f"download_{origin}"),
            script:
                adaptor("download_recount3")
