"""Studies of simulated data in a folder, made without Snakemake."""

from contextlib import chdir
from dataclasses import replace

import numpy as np
import pandas as pd
import yaml

from cospex.config import load_config
from cospex.paths import DEFAULT_PATHS, STUDY_FILE, file_key
from cospex.profiles.checkup import check_inputs
from cospex.profiles.inputs import require_inputs
from cospex.profiles.study import save_study
from cospex.report.provenance import write_checksums
from cospex.runtime.files import write_result
from cospex.simulate.modules import Design

SMALL = Design(
    genes=150,
    exons=200,
    datasets=6,
    samples=(16, 20, 24),
    modules=4,
    sizes=(7, 10),
    recurrences=(5,),
    correlations=(0.85,),
    decoys=0,
)


def reported(findings, **settings):
    """With other settings of the config's `report`."""
    return replace(
        findings, config=findings.config | {"report": findings.config["report"] | settings}
    )


def write_datasets(folder, nodes, datasets, sheet, coupled=True):
    """Tables under `folder`, and the sheet that lists them."""
    (folder / sheet).parent.mkdir(parents=True, exist_ok=True)
    rows = []
    for dataset in datasets:
        row = {"dataset": dataset.name, "scale": "log"}
        for column, table in (("expression", nodes.genes), ("inclusion", nodes.exons))[
            : 1 + coupled
        ]:
            row[column] = f"{file_key(dataset.name)}.{column}.tsv"
            values = pd.DataFrame(getattr(dataset, column), table["id"], list(dataset.samples))
            values.to_csv(folder / row[column], sep="\t")
        rows.append(row)
    pd.DataFrame(rows).to_csv(folder / sheet, sep="\t", index=False)


def build_networks(folder, nodes, datasets, coupled=True, placed=True, **settings):
    """Inputs, profiles and networks. Exon n lies at 1000 n + 101 to 1000 n + 200."""
    write_datasets(folder, nodes, datasets, "config/datasets.tsv", coupled)
    start = 1000 * np.arange(len(nodes.exons)) + 101
    exons = {"exon": nodes.exons["id"], "gene": nodes.genes["id"].to_numpy()[nodes.hosts]}
    places = {"chrom": "chr1", "start": start, "end": start + 99, "strand": "-"}
    pd.DataFrame(exons | (places if placed else {})).to_csv(
        folder / "exons.tsv", sep="\t", index=False
    )
    settings |= {"datasets": "config/datasets.tsv", "exons": "exons.tsv"}
    (folder / "config/config.yaml").write_text(yaml.safe_dump(settings))
    config = load_config(folder)
    with chdir(folder):
        inputs = require_inputs(config)
        checkup = check_inputs(inputs, config)
        write_checksums(inputs.files, folder / DEFAULT_PATHS.checksums)
    assert not checkup.problems, checkup.problems
    study = checkup.index.study
    save_study(study, folder / STUDY_FILE)
    write_result(checkup.index.shared_samples, folder / "results/profiles/shared_samples.tsv")
    return study, config
