from cospex.enrichment.checkup import lay_references
from cospex.enrichment.laid import save_laid
from cospex.enrichment.plan import Analysis
from cospex.job import running
from cospex.profiles.study import load_nodes

with running(snakemake):
    analyses = [Analysis(**analysis) for analysis in snakemake.params.analyses]
    nodes = load_nodes(snakemake.input.study, None)
    save_laid(lay_references(analyses, nodes), snakemake.output[0])
