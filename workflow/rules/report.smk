from cospex.report import jobs as report_jobs

NAMED = SETTINGS["report"].get("samples", False)


report: report_jobs.caption("workflow")


# One job: each further one would import the libraries and read the study again.
rule report_page:
    input:
        study=PATHS.study,
        results=[
            path for kind in kinds_of(LAYERS) for path in MINED_TABLES[kind].values()
        ],
        networks=rules.index.output.listings,
        enrichment=rules.enrich.output,
        associations=ASSOCIATION_FILES.values(),
        quality=rules.index.output.sample_quality,
        diagnostics=PATHS.table("diagnostics"),
        queries=QUERY_FILES,
        files=given(sorted({*INPUT_FILES, *REFERENCE_FILES})),
    output:
        page=report(PATHS.report, **report_jobs.entry("Report", "page", "report.html")),
        methods=report(
            PATHS.methods, **report_jobs.entry("Report", "methods", "methods")
        ),
        checksums=PATHS.checksums,
        signatures=PATHS.signatures,
        exports=[
            report(path, **entry) if entry else path
            for kind in kinds_of(LAYERS)
            for path, entry in report_jobs.exports(PATHS, kind, LAYERS, NAMED).items()
        ],
    log:
        f"{PATHS.logs}/report/page.log",
    benchmark:
        f"{PATHS.logs}/report/page.benchmark.tsv"
    conda:
        ENVIRONMENT
    threads: workers(ANALYSIS, 7)
    resources:
        **needs(ANALYSIS),
    params:
        settings=without_credentials(SETTINGS),
        content=content(*INPUT_FILES, *REFERENCE_FILES),
        damage=damage("report_page"),
    script:
        adaptor("report_page")


REPORT_FILES = rules.report_page.output
