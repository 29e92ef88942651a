from cospex.simulate import example

if SETTINGS["example"]:

    rule simulate_example:
        output:
            tables=example.TABLE_FILES,
            annotation=example.ANNOTATION_FILE,
            truth=example.TRUTH_FILE,
        log:
            f"{PATHS.logs}/example.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=300,
            runtime=5,
        params:
            seed=SETTINGS["seed"],
            content=content(),
            damage=damage("simulate_example"),
        script:
            adaptor("example")
