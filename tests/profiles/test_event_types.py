"""Every tool's events meet those of the annotation, with the same direction."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from profiles.indexed import index
from tool_files import typed, written
from tool_files.typed import FORMS
from tool_files.written import Tables, save

from cospex.config import complete
from cospex.errors import InputError
from cospex.events.gene_events import gene_events
from cospex.mining.pipeline import mine
from cospex.profiles.study import load_nodes, save_study
from cospex.simulate.modules import simulate

pytestmark = pytest.mark.usefixtures("folder")
GENES = 140
DESIGN = replace(written.DESIGN, genes=GENES, exons=GENES, sizes=(14, 18))
REPORTED = {
    typed.transcripts: set(FORMS),
    typed.suppa: set(FORMS),
    typed.rmats: set(FORMS) - {"AF", "AL"},
    typed.vast_tools: set(FORMS) - {"AF", "AL"},
    typed.leafcutter: set(FORMS) - {"RI"},
    typed.leafcutter2: set(FORMS) - {"RI"},
    typed.whippet: set(FORMS),
    typed.majiq: set(FORMS),
}


@cache
def simulation():
    return simulate(DESIGN, 1)


def study_of(*writers, annotated=True, **settings):
    """A dataset for each writer."""
    rows = []
    for writer, dataset in zip(writers, simulation().study.datasets, strict=False):
        ids, samples = [typed.gene(n).id for n in range(GENES)], list(dataset.samples)
        tpm = 2**dataset.expression
        genes = pd.DataFrame(tpm * 1e6 / tpm.sum(axis=0), ids, samples)
        levels = pd.DataFrame(dataset.inclusion, [f"e{n}" for n in range(GENES)], samples)
        data = Tables(genes, None, levels)
        rows.append({"dataset": dataset.name, **writer(dataset.name, data)})
    sheet = save(pd.DataFrame(rows), "datasets.tsv", index=False, na_rep="")
    return index(sheet, **settings, **{"annotation": typed.gtf(GENES)} if annotated else {})


def assert_simulated_levels(study, types):
    """Each gene has one node, of its type, with the simulated levels."""
    numbers = study.nodes.genes["id"].str[4:].astype(int).to_numpy()[study.nodes.hosts]
    assert study.nodes.exons["type"].tolist() == [typed.gene(n).type for n in numbers]
    for found, truth, kinds in zip(
        study.datasets, simulation().study.datasets, types, strict=False
    ):
        own = numbers[found.exons]
        assert sorted(own) == [n for n in range(GENES) if typed.gene(n).type in kinds]
        np.testing.assert_allclose(found.inclusion, truth.inclusion[own], atol=0.001)


@pytest.mark.parametrize("writer", REPORTED, ids=lambda writer: writer.__name__)
def test_a_tool_gives_the_annotations_events_in_their_direction(writer):
    study = study_of(writer, typed.transcripts, profiles={"min_presence": 1}).study
    assert_simulated_levels(study, [REPORTED[writer], FORMS])


def test_ids_and_places_on_both_strands():
    exons = study_of(typed.transcripts, typed.transcripts).exons
    assert exons["id"].str[10:].tolist()[:14] == [
        *("1:10301-10400", "MXE:1:20301-20400:20601-20700", "RI:1:30101-30900"),
        *("A3:1:40861-40900", "A5:1:50101-50140", "AF:1:60100:60400", "AL:1:70901:70601"),
        *("1:79600-79699", "MXE:1:89600-89699:89300-89399", "RI:1:99100-99899"),
        *("A3:1:109100-109139", "A5:1:119860-119899", "AF:1:129900:129600", "AL:1:139099:139399"),
    ]
    assert exons[["start", "end"]].iloc[12].tolist() == [129900, 129999]


@pytest.mark.parametrize("annotated", [True, False])
def test_lengths_frames_and_isoforms_are_stored(annotated):
    save_study(study_of(typed.rmats, annotated=annotated).study, "stored.npz")
    nodes = load_nodes("stored.npz", None)
    told = nodes.exons[["type", "length", "frame", "consequence", "exon_number"]].drop_duplicates()
    assert sorted(told.itertuples(index=False, name=None)) == [
        ("A3", 40, "shifted", "", "2" * annotated),
        ("A5", 40, "shifted", "", "1" * annotated),
        ("MXE", 100, "kept", "", "2" * annotated),
        ("RI", 800, "shifted", "", "1" * annotated),
        ("SE", 100, "shifted", "", "2" * annotated),
    ]
    exons = [own.exons for own in nodes.isoforms.of("ENSG00007")] if nodes.isoforms else []
    assert exons == [typed.gene(7).including, typed.gene(7).skipping] * annotated


def test_tools_meet_without_an_annotation():
    found = study_of(typed.suppa, typed.rmats, typed.suppa, annotated=False)
    assert_simulated_levels(found.study, [FORMS, REPORTED[typed.rmats], FORMS])


def test_mixed_tools_give_the_planted_families():
    writers = typed.rmats, typed.suppa, typed.vast_tools, typed.leafcutter
    study = study_of(*writers).study
    assert_simulated_levels(study, [REPORTED[writer] for writer in writers])
    families = mine(study, complete({"datasets": "", "significance": {"shuffles": 0}})).families
    cores = [{int(name[4:9]) for name in exons.split(",")} for exons in families["exons"]]
    for module in simulation().coupled:
        planted = set(module.exons.tolist())
        shared = {n for n in planted if typed.gene(n).type in ("SE", "MXE", "A3", "A5")}
        core = max(cores, key=lambda core: len(core & planted))
        assert len(core & shared) >= 0.8 * len(shared) and len(core & planted) >= 0.8 * len(core)


@pytest.mark.parametrize("writer", [typed.spliceseq, typed.typed_matrix])
def test_events_without_coordinates_have_types_and_mirrors_are_one_node(writer):
    found = study_of(writer, writer, annotated=False)
    assert found.exons["type"].value_counts().to_dict() == dict.fromkeys(FORMS, GENES // 7)
    mirrors = found.dropped["reason"].str.startswith("its levels equal or mirror those of ENSG")
    assert mirrors.sum() == (2 * GENES // 7 if writer is typed.spliceseq else 0)
    numbers = {"2.1", "2.1|2.1"} if writer is typed.spliceseq else {""}
    assert set(found.study.nodes.exons["exon_number"]) == numbers


@pytest.mark.parametrize("column, number", [("from_exon", "7.10"), ("note", "")])
def test_an_exons_table_gives_spliceseqs_numbers(column, number):
    typed.write("events.tsv", [["event", "gene", "exons", column], ["e0", "ENSG00000", "7.10", 6]])
    events = study_of(typed.typed_matrix, annotated=False, exons="events.tsv").study.nodes.exons
    assert events.set_index("id")["exon_number"][["e0", "e1"]].tolist() == [number, ""]


def test_events_that_differ_in_one_dataset_stay_two():
    def paired(noise):
        def write(name, data):
            table = pd.concat([data.inclusion, (1 - noise * data.inclusion[:1]).set_axis(["twin"])])
            table.insert(0, "gene", [*data.genes.index, data.genes.index[0]])
            return written.expression(name, data) | {"inclusion": save(table, f"{name}.psi")}

        return write

    assert "twin" not in study_of(paired(1), paired(1)).exons["id"].tolist()
    assert "twin" in study_of(paired(1), paired(0.9)).exons["id"].tolist()


def test_types_are_chosen_and_cassette_exons_keep_their_ids():
    found = study_of(typed.transcripts, typed.vast_tools, profiles={"events": ["SE"]})
    assert found.exons["id"].tolist()[:3] == [
        "ENSG00000:1:10301-10400",
        "ENSG00001:1:20301-20400",
        "ENSG00001:1:20601-20700",
    ]
    assert "its type is not in profiles.events" in set(found.dropped["reason"])
    with pytest.raises(InputError, match="has only events of type .* Add one"):
        study_of(typed.rmats, typed.rmats, profiles={"events": ["AF"]})


def test_leafcutter_needs_the_annotation_of_its_build():
    with pytest.raises(InputError, match="LeafCutter names no genes"):
        study_of(typed.leafcutter, typed.leafcutter, annotated=False)
    path = Path(typed.gtf(GENES))
    path.write_text(path.read_text().replace("\t.\texon", "9\t.\texon"))
    with pytest.raises(InputError, match="different genome builds"):
        index("datasets.tsv", annotation="genes.gtf")


def test_events_with_other_flanks_pool_their_transcripts():
    transcripts = {
        0: [(1, 100), (480, 600)],
        1: [(1, 100), (500, 600)],
        2: [(1, 120), (480, 600)],
        3: [(1, 120), (500, 600)],
    }
    found = {event[:2]: event[2:] for event in gene_events(transcripts, "+", covering=False)}
    assert found == {("A3", (480, 499)): ({0, 2}, {1, 3}), ("A5", (101, 120)): ({2, 3}, {0, 1})}


def test_a_study_stored_without_types_has_cassette_exons(reference):
    save_study(reference, "study.npz")
    with np.load("study.npz") as stored:
        np.savez("old.npz", **{key: stored[key] for key in stored if key != "exons/type"})
    assert load_nodes("old.npz").exons["type"].tolist() == ["SE"] * len(reference.nodes.exons)
