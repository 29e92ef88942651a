"""Datasets of unlike layers, and a cohort's own search, as jobs."""

from dataclasses import replace

import pandas as pd
import yaml
from report.finished import SMALL, write_datasets
from studies import run

import cospex
from cospex.runtime.files import read_result
from cospex.simulate.modules import simulate


def test_the_jobs_give_what_find_gives_where_one_cohort_alone_has_events(tmp_path):
    study = simulate(replace(SMALL, datasets=3, samples=(30, 30, 30), recurrences=(3,)), 1).study
    write_datasets(tmp_path, study.nodes, study.datasets, "config/datasets.tsv")
    sheet = pd.read_csv(tmp_path / "config/datasets.tsv", sep="\t")
    sheet.loc[0, "expression"] = sheet.loc[1:, "inclusion"] = None
    sheet.to_csv(tmp_path / "config/datasets.tsv", sep="\t", index=False)
    hosts = study.nodes.genes["id"].to_numpy()[study.nodes.hosts]
    pd.DataFrame({"exon": study.nodes.exons["id"], "gene": hosts}).to_csv(tmp_path / "exons.csv")
    config = {"datasets": "config/datasets.tsv", "exons": "exons.csv"}
    (tmp_path / "config/config.yaml").write_text(yaml.safe_dump(config))

    said = run(tmp_path)
    assert "Not searched" in said and f"two halves of its subjects: {study.names[0]}" in said
    searches = {path.name for path in (tmp_path / "results/search").iterdir()}
    assert searches == {"expression", f"splicing.{study.names[0]}"}
    stored, direct = cospex.open_run(tmp_path), cospex.find(tmp_path, progress=False)
    assert stored.splicing["within"].tolist() == [study.names[0]] * 4
    assert stored.expression["within"].tolist() == [""] * 4 and stored.families.empty
    columns = ["family", "id", "sign", "title", "marks"]
    written = read_result(tmp_path / "results/exports/signatures.tsv", ["marks"])
    assert written[columns].equals(direct.signatures[columns].astype(written[columns].dtypes))
