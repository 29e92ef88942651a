from cospex.paths import FIGURES
from cospex.report import jobs as report_jobs

REPORT_SOURCES = source_hash(
    "report", "analysis", "enrichment/figure.py", "profiles/eigengene.py"
)
MINED = {
    "study": PATHS.study,
    "results": list(RESULTS.values()),
    "networks": [path for layer in LAYERS for path in NETWORKS[layer]],
}


report: report_jobs.caption("workflow")


rule checksum_inputs:
    input:
        files=given(sorted({*INPUT_FILES, *REFERENCE_FILES})),
    output:
        PATHS.checksums,
    log:
        f"{PATHS.logs}/report/checksums.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=300,
        runtime=lambda _, input: report_jobs.runtime(input),
    params:
        sources=source_hash("report/provenance.py"),
    script:
        adaptor("checksum_inputs")


rule draw_figures:
    input:
        study=PATHS.study,
        results=RESULTS.values(),
        folds=PATHS.table("enrichment/folds"),
    output:
        svg=[
            report(
                PATHS.figure.format(figure=name, ending="svg"),
                **report_jobs.entry("Figures", name, name),
            )
            for name in FIGURES
        ],
        png=expand(PATHS.figure, figure=FIGURES, ending="png"),
    log:
        f"{PATHS.logs}/report/figures.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda _, input: report_jobs.memory(input),
        runtime=lambda _, input: report_jobs.runtime(input),
    params:
        shuffles=SETTINGS["significance"]["shuffles"],
        drawn_families=SETTINGS["report"]["drawn_families"],
        simulated=SETTINGS["example"],
        sources=REPORT_SOURCES,
    script:
        adaptor("draw_figures")


rule export_families:
    input:
        **MINED,
    output:
        gene_sets=[
            report(path, **report_jobs.entry("Tables", "cores", f"cores by {kind}"))
            for kind, path in PATHS.gene_sets.items()
        ],
        sample_scores=[
            report(
                PATHS.sample_scores.format(layer=layer),
                **report_jobs.entry(
                    "Tables", "sample_scores", f"sample scores of the {layer}"
                ),
            )
            for layer in LAYERS
        ],
        exons=PATHS.exons,
    log:
        f"{PATHS.logs}/report/exports.log",
    benchmark:
        f"{PATHS.logs}/report/exports.benchmark.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda _, input: report_jobs.memory(input),
        runtime=lambda _, input: report_jobs.runtime(input),
    params:
        drawn_families=SETTINGS["report"]["drawn_families"],
        least_weight=SETTINGS["mining"]["min_heaviness"],
        simulated=SETTINGS["example"],
        sources=REPORT_SOURCES,
    script:
        adaptor("export_families")


rule report_page:
    input:
        **MINED,
        enrichment=rules.enrichment.input,
        diagnostics=rules.diagnostics.output,
        queries=QUERY_FILES,
        figures=rules.draw_figures.output.svg,
        checksums=rules.checksum_inputs.output,
    output:
        page=report(PATHS.report, **report_jobs.entry("Report", "page", "report.html")),
        methods=report(
            PATHS.methods, **report_jobs.entry("Report", "methods", "methods")
        ),
    log:
        f"{PATHS.logs}/report/page.log",
    benchmark:
        f"{PATHS.logs}/report/page.benchmark.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda _, input: report_jobs.memory(input),
        runtime=lambda _, input: report_jobs.runtime(input),
    params:
        settings=without_credentials(SETTINGS),
        sources=REPORT_SOURCES,
    script:
        adaptor("report_page")


REPORT_FILES = [
    *rules.report_page.output,
    *rules.draw_figures.output,
    *rules.export_families.output,
]
