from cospex.readers.annotation import read_annotation
from cospex.runtime.files import read_result
from cospex.runtime.job import running
from cospex.simulate.references import write_references

with running(snakemake):
    write_references(
        read_annotation(snakemake.input.annotation),
        read_result(snakemake.input.truth, ["module", "genes", "exons"]),
        read_result(snakemake.input.regulation, ["regulator", "exons", "rising"]),
        dict(snakemake.output.items()),
        snakemake.params.seed,
    )
