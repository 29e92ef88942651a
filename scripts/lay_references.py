from cospex.enrichment.checkup import lay_references
from cospex.enrichment.plan import Analysis
from cospex.enrichment.reference_store import save_laid
from cospex.profiles.study import load_nodes
from cospex.runtime.job import running

with running(snakemake):
    analyses = [Analysis(**analysis) for analysis in snakemake.params.analyses]
    nodes = load_nodes(snakemake.input.study, None)
    save_laid(lay_references(analyses, nodes), snakemake.output[0])
