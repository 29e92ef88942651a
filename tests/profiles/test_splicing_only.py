"""Studies of splicing alone, with and without expression, and the genes' cytobands."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from profiles.indexed import index
from tool_files import written
from tool_files.written import gtf, ready, save, sheet, tables

from cospex.config import complete
from cospex.errors import InputError
from cospex.networks.build import layer_names
from cospex.profiles.frames import study_from_frames

pytestmark = pytest.mark.usefixtures("folder")


def alone(writer):
    return lambda name, data: {"inclusion": writer(name, data)["inclusion"]}


def assert_same_events(study, reference):
    assert layer_names(study.nodes) == ("exons",)
    assert study.nodes.exons["id"].tolist() == reference.nodes.exons["id"].tolist()
    hosts = [own.nodes.genes["id"][own.nodes.hosts].tolist() for own in (study, reference)]
    assert hosts[0] == hosts[1]
    for ours, theirs in zip(study.datasets, reference.datasets, strict=True):
        np.testing.assert_allclose(ours.inclusion, theirs.inclusion, atol=1e-3)


@pytest.mark.parametrize("writer", [ready, written.suppa, written.vast_tools, written.rmats])
def test_inclusion_alone_gives_the_same_events(writer, reference):
    study = index(sheet(alone(writer)), annotation=gtf()).study
    assert sorted(study.nodes.exons["start"]) == sorted(reference.nodes.exons["start"])
    assert sorted(study.nodes.genes["tss"]) == sorted(reference.nodes.genes["tss"])
    assert layer_names(study.nodes) == ("exons",)
    assert all(np.isnan(d.host_abundance).all() and not len(d.genes) for d in study.datasets)


def test_frames_without_expression(reference):
    inclusion = {name: data.inclusion for name, data in tables().items()}
    assert_same_events(
        study_from_frames(None, inclusion, None, complete({"datasets": ""})), reference
    )


def test_expression_is_kept_where_given(reference):
    datasets = sheet(ready, alone(ready))
    assert layer_names(index(datasets).study.nodes) == ("genes", "exons")
    study = index(datasets, network={"layers": "exons"}).study
    assert_same_events(study, reference)
    np.testing.assert_allclose(study.datasets[0].expression, reference.datasets[0].expression)
    assert [len(dataset.genes) for dataset in study.datasets] == [120, 0, 120, 0]


def test_splicing_only_needs_inclusion():
    with pytest.raises(InputError, match=r"has no `inclusion`, which network\.layers asks for"):
        index(sheet(written.expression), network={"layers": "exons"})


def test_shared_samples_show_in_inclusion():
    first = tables()["simulated_000"].inclusion

    def write(name, data):
        levels = data.inclusion.assign(copy=first.iloc[:, 0]) if name[-1] == "1" else data.inclusion
        return {"inclusion": save(levels, f"{name}.tsv")}

    assert index(sheet(write)).study.groups.tolist() == [0, 0, 1, 2]


@pytest.mark.parametrize(
    "table",
    [
        "symbol\tensembl_gene_id\tlocation\nA\tENSG00000\t8q24.3-q25\nB\tENSG00001\treserved\n",
        "#tax_id\tGeneID\tSymbol\tSynonyms\tdbXrefs\tmap_location\n"
        "9606\t1\tA\t-\tEnsembl:ENSG00000\t8q24.3\n9606\t2\tB\t-\tEnsembl:ENSG00001\t-\n",
    ],
)
def test_genes_have_their_cytoband(table):
    Path("ids.txt").write_text(table)
    genes = index(sheet(ready), references={"gene_ids": "ids.txt"}).study.nodes.genes
    assert genes["band"].tolist() == ["8q24.3"] + [""] * 119


def test_a_panel_of_genes_keeps_the_events_of_other_hosts(reference):
    def panel(name, data):
        return ready(name, replace(data, genes=data.genes.iloc[:30]))

    study = index(sheet(panel)).study
    assert study.nodes.exons["id"].equals(reference.nodes.exons["id"])
    assert [len(dataset.genes) for dataset in study.datasets] == [30] * 4
