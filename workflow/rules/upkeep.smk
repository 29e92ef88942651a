from cospex.runtime.upkeep import Upkeep

UPKEEP = Upkeep(PATHS)
OWN_RULES = [each for each in workflow.rules if each.name not in FOREIGN_RULES]
PIECES = {
    *expand(PATHS.profile, key=DATASETS),
    *expand(PATHS.network, key=DATASETS, layer=LAYERS),
}

for own_rule in OWN_RULES:
    own_rule.set_input(receipt=partial(awaited_receipt, own_rule))
    if not own_rule.output:
        own_rule.set_input(PATHS.sheets)

logger.addFilter(keep_late_edits)


rule make_room:
    output:
        PATHS.receipt,
    log:
        f"{PATHS.logs}/make_room/{{job}}.{{number}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=300,
        runtime=10,
    params:
        # Snakemake compares no value that comes from `output` with the last run's.
        files=lambda _, output: UPKEEP.chores[output[0]].files,
        reason=lambda _, output: UPKEEP.chores[output[0]].reason,
    message:
        "Making room, since {params.reason}."
    script:
        adaptor("make_room")
