import re

from cospex.enrichment.plan import addresses, make_plan
from cospex.config.addresses import hand_over
from cospex.readers.table import missing_file
from cospex.simulate.references import EXAMPLE_REFERENCES

PLAN = make_plan(
    SETTINGS["references"],
    SETTINGS["enrichment"],
    "exons" in LAYERS,
    SETTINGS.get("annotation", ""),
)
EARLY = 10
REFERENCE_FILES = PLAN.inputs

simulated = EXAMPLE_REFERENCES.values() if SETTINGS["example"] else ()
fetched = [f"{DOWNLOADS}/{name}" for name in PLAN.downloads]
for reference_file in REFERENCE_FILES:
    if (
        reference_file not in (*simulated, *fetched, SETTINGS.get("annotation"))
        and not Path(reference_file).is_file()
    ):
        raise missing_file(reference_file)

WILDCARD_VALUES.update(name=list(PLAN.downloads))
hand_over(addresses(SETTINGS["references"]))


# A cluster's compute nodes often have no internet.
rule download_reference:
    output:
        f"{DOWNLOADS}/{{name}}",
    log:
        f"{PATHS.logs}/download_reference/{{name}}.log",
    wildcard_constraints:
        name="|".join(map(re.escape, PLAN.downloads)) or "(?!)",
    priority: EARLY
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=300,
        runtime=120,
    params:
        address=lambda wildcards: PLAN.downloads[wildcards.name],
        damage=damage("download_reference"),
    script:
        adaptor("download_reference")


if SETTINGS["example"]:

    rule example_references:
        input:
            annotation=f"{EXAMPLE_FOLDER}/genes.gtf",
            truth=f"{EXAMPLE_FOLDER}/truth.tsv",
            regulation=f"{EXAMPLE_FOLDER}/regulation.tsv",
        output:
            **EXAMPLE_REFERENCES,
        log:
            f"{PATHS.logs}/example_references.log",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=400,
            runtime=5,
        params:
            seed=SETTINGS["seed"],
            content=content(),
            damage=damage("example_references"),
        script:
            adaptor("example_references")
