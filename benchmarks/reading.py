"""Time the reader of each format on simulated files, at a usual size and at ten times that."""

import argparse
import time
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import anndata
import numpy as np
import pandas as pd
from tool_files import typed, written

from cospex.readers.abundance import read_abundance
from cospex.readers.annotation import read_annotation
from cospex.readers.inclusion import read_inclusion
from cospex.readers.sample_files import find_files

SAMPLES = 12
Reader = Callable[[], object]


def simulated(rows: int) -> written.Tables:
    rng = np.random.default_rng(1)
    ids, samples = [typed.gene(n).id for n in range(rows)], [f"s{n}" for n in range(SAMPLES)]
    values = pd.DataFrame(rng.lognormal(3, 1, (rows, SAMPLES)).round(3), ids, samples)
    levels = pd.DataFrame(rng.random((rows, SAMPLES)).round(3), ids, samples)
    return written.Tables(values, values, levels)


def of_tool(writer: Callable, role: str) -> Callable[[written.Tables], Reader]:
    def prepare(data: written.Tables) -> Reader:
        files = find_files(Path(writer("input", data)[role]), role)
        Path("input.genes.tsv").unlink(missing_ok=True)
        if role == "inclusion":
            return partial(read_inclusion, files, 10)
        return partial(read_abundance, files)

    return prepare


def of_table(name: str, write: Callable) -> Callable[[written.Tables], Reader]:
    def prepare(data: written.Tables) -> Reader:
        write(data.genes.rename_axis("id"), name)
        return partial(read_abundance, [Path(name)])

    return prepare


def to_h5ad(table: pd.DataFrame, name: str) -> None:
    samples, genes = (pd.DataFrame(index=axis.astype(object)) for axis in table.axes[::-1])
    anndata.AnnData(table.to_numpy().T, samples, genes).write_h5ad(name)


FORMATS = {
    "TSV": of_table("t.tsv", written.save),
    "CSV, decimal commas": of_table("t.csv", partial(written.save, sep=";", decimal=",")),
    "zip": of_table("t.zip", written.save),
    "xlsx": of_table("t.xlsx", pd.DataFrame.to_excel),
    "Parquet": of_table("t.parquet", pd.DataFrame.to_parquet),
    "h5ad": of_table("t.h5ad", to_h5ad),
    "salmon": of_tool(written.salmon, "transcripts"),
    "StringTie GTF": of_tool(written.stringtie_gtf, "transcripts"),
    "GTF": lambda data: partial(read_annotation, typed.gtf(len(data.genes))),
    "matrix with types": of_tool(typed.typed_matrix, "inclusion"),
    "SUPPA2": of_tool(typed.suppa, "inclusion"),
    "rMATS": of_tool(typed.rmats, "inclusion"),
    "vast-tools": of_tool(typed.vast_tools, "inclusion"),
    "SpliceSeq": of_tool(typed.spliceseq, "inclusion"),
    "LeafCutter": of_tool(typed.leafcutter2, "inclusion"),
    "Whippet": of_tool(typed.whippet, "inclusion"),
    "MAJIQ": of_tool(typed.majiq, "inclusion"),
}


def measure(format: str, data: written.Tables) -> tuple[float, float]:
    """The files' megabytes, and the processor's seconds for reading them."""
    with TemporaryDirectory() as folder, chdir(folder):
        read = FORMATS[format](data)
        size = sum(file.stat().st_size for file in Path().rglob("*") if file.is_file())
        start = time.process_time()
        read()
        return size / 1e6, time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000, help="genes or events, at usual size")
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    arguments = parser.parse_args()
    sizes = [simulated(rows) for rows in (100, arguments.rows, 10 * arguments.rows)]
    print(
        "| Format | MB | Seconds | MB at ten times | Seconds | Growth |\n|---|---|---|---|---|---|"
    )
    for format in arguments.formats:
        # The first run imports the format's library.
        _, usual, large = (measure(format, data) for data in sizes)
        cells = (f"{number:.1f}" for number in (*usual, *large, large[1] / usual[1]))
        print(f"| {format} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
