WILDCARD_VALUES.update(seed=range(SETTINGS["seed"], SETTINGS["seed"] + 3))


rule vary_parameters:
    output:
        f"{PATHS.parameter_study}/seed{{seed}}.tsv",
    log:
        f"{PATHS.logs}/parameter_study/seed{{seed}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1500,
        runtime=30,
    params:
        settings=MINING,
        content=content(),
        damage=damage("vary_parameters"),
    script:
        adaptor("vary_parameters")


rule parameter_study:
    input:
        tables=expand(rules.vary_parameters.output, seed=WILDCARD_VALUES["seed"]),
    output:
        table=f"{PATHS.parameter_study}/recall.tsv",
        figures=multiext(f"{PATHS.parameter_study}/recall", ".svg", ".png"),
    log:
        f"{PATHS.logs}/parameter_study/summary.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        content=content(),
        damage=damage("parameter_study"),
    script:
        adaptor("parameter_study")
