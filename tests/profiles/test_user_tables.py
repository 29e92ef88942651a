"""What users' tables do: each gives the right study, or a message that names the cause."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from profiles.indexed import assert_same, index
from tool_files import written
from tool_files.written import expression, gtf, ready, save, sheet, tables

from cospex.config import complete
from cospex.errors import InputError
from cospex.profiles.frames import study_from_frames
from cospex.readers.samples_sheet import as_sheet

pytestmark = pytest.mark.usefixtures("folder")
FIRST = "simulated_000"


def transcripts(change, **cells):
    return lambda name, data: {
        "transcripts": save(change(data.transcripts), f"{name}.tsv"),
        **cells,
    }


def genes(change, base=ready, **cells):
    def write(name, data):
        return base(name, data) | {"expression": save(change(data.genes), f"{name}.g.tsv"), **cells}

    return write


def levels(change):
    def write(name, data):
        return expression(name, data) | {"inclusion": save(change(data), f"{name}.i.tsv")}

    return write


def split_over_x_and_y(table):
    return pd.concat([table[3:], table[:3] / 4, (table[:3] * 0.75).rename(index="{}_PAR_Y".format)])


def with_a_worse_event(data):
    table = written.suppa_table(data)
    worse = (1 - table).rename(index=lambda name: name.replace(":+", "0:+"))
    return pd.concat([worse.assign(s000=np.nan), table])


@pytest.mark.parametrize(
    "writer",
    [
        transcripts(lambda t: t.rename(index="{}.2|ENSG1.1|-|-|X-201|X|900|coding|".format)),
        transcripts(split_over_x_and_y),
        transcripts(lambda t: pd.concat([t, (t[:9] * 9).rename(index="other{}".format)])),
        transcripts(lambda t: t * written.isoform_lengths(), scale="Counts"),
        genes(lambda t: t * np.arange(1, 13)),
        genes(lambda t: pd.concat([t, t.sum().to_frame("__no_feature").T])),
        levels(lambda data: 100 * data.inclusion),
        levels(lambda data: data.inclusion.iloc[::-1, ::-1].rename(columns=str.upper)),
        levels(with_a_worse_event),
    ],
    ids=["gencode", "par", "extra", "counts", "depth", "summary", "percent", "order", "flanks"],
)
def test_gives_the_same_study(writer, reference):
    assert_same(index(sheet(writer), annotation=gtf()).study, reference)


def symbols(table):
    return table.rename(index=lambda name: f"SYM{int(name[4:])}")


@pytest.mark.parametrize(
    "writer, message",
    [
        (transcripts(lambda t: t.iloc[:, :5]), "000.tsv: dataset `simulated_000` has 5 samples"),
        (transcripts(lambda t: t.rename(index="x{}".format)), "0% of the ids match.*genes.gtf"),
        (transcripts(lambda t: (t * 3).round()), "read counts .whole numbers"),
        (transcripts(lambda t: t * 20), "read counts .a total of 20,000,000"),
        (transcripts(lambda t: np.log2(t + 1)), "logged values"),
        (transcripts(lambda t: np.log2(t) - 9), "negative values"),
        (transcripts(lambda t: t, scale="log"), "`scale` log"),
        (transcripts(lambda t: t.T), "transposed"),
        (transcripts(lambda t: t.assign(s003=0.0)), "nothing is expressed in sample `s003`"),
        (transcripts(lambda t: t.rename(index={"ENST00001": "ENST00000.2"})), "duplicate ids"),
        (transcripts(lambda _: tables()[FIRST].transcripts), "hold the same values"),
        (transcripts(lambda _: tables()[FIRST].genes), "holds genes.*`expression`"),
        (genes(lambda _: tables()[FIRST].transcripts), "holds transcripts.*`transcripts`"),
        (genes(lambda t: np.log2(t + 1)), "write `log`"),
        (genes(lambda t: t.rename(columns={"s001": "other"})), "`other` against `s001`"),
        (
            levels(lambda data: data.inclusion.reset_index(drop=True).add_prefix("e", axis=0)),
            "`exons`",
        ),
        (levels(lambda data: data.inclusion.T), "transposed"),
        (levels(lambda data: data.inclusion * 0), "no exon is left.*constant in 4"),
        (lambda name, data: written.suppa(name, data, shift=37), "different genome builds"),
        (genes(lambda t: t.iloc[:, ::-1], written.rmats), "look like s000,s001,s002"),
        (genes(lambda t: t.iloc[:, 1:], written.rmats), "12 samples, for 11 names"),
    ],
)
def test_is_refused_with_the_cause(writer, message):
    with pytest.raises(InputError, match=message):
        index(sheet(writer), annotation=gtf())


@pytest.mark.parametrize(
    "writers, message",
    [
        ((written.suppa, lambda n, d: written.suppa(n, d, shift=37)), "different genome builds"),
        ((expression, genes(symbols, expression)), "one kind of gene id"),
        ((genes(symbols),), "most hosts are not among"),
        ((genes(lambda t: symbols(t).T, expression),), "transposed"),
        ((genes(lambda t: t.rename(index=lambda n: f"XLOC_{n[4:]}"), expression),), "assembly"),
        (
            (genes(lambda t: t.rename(index={"ENSG00001": "a,b"}), expression),),
            "`a,b` holds a comma",
        ),
        ((written.matrix,), "`annotation`"),
    ],
)
def test_is_refused_without_an_annotation(writers, message):
    with pytest.raises(InputError, match=message):
        index(sheet(*writers))


def test_named_rmats_samples_may_have_any_order(reference):
    names = ",".join(tables()[FIRST].genes)
    writer = genes(lambda t: t.iloc[:, ::-1], written.rmats, inclusion_samples=names)
    found = index(sheet(writer)).study.datasets[0].inclusion
    np.testing.assert_allclose(found[:, ::-1], reference.datasets[0].inclusion, atol=5e-4)


def test_kinds_of_gene_id_meet_through_the_annotation(reference):
    versioned = genes(lambda t: t.rename(index="{}.7".format))
    assert_same(index(sheet(genes(symbols), versioned), annotation=gtf()).study, reference)
    assert_same(index(sheet(versioned, ready)).study, reference)


def test_ids_stay_the_users():
    nodes = index(sheet(genes(symbols, expression)), annotation=gtf()).study.nodes
    assert nodes.genes.iloc[0][["id", "chrom", "tss", "strand"]].tolist() == [
        "SYM0",
        "1",
        10_000,
        "+",
    ]
    assert nodes.exons.empty


def test_a_node_is_absent_from_one_dataset_or_dropped_with_its_reason():
    def flatten(rows):
        return levels(lambda data: data.inclusion.mask(lambda t: t.notna().cumsum() <= rows, 0.5))

    found = index(sheet(flatten(2), flatten(1), flatten(1), ready), annotation=gtf())
    first, second = tables()[FIRST].inclusion.index[:2]
    reasons = found.dropped.set_index("id")["reason"]
    assert reasons[first] == "present in 1 of 4 datasets and needed in 2: constant in 3"
    assert found.exons.iloc[0][["id", "presence"]].tolist() == [second, 3]
    assert [dataset.exons[0] for dataset in found.study.datasets] == [1, 0, 0, 0]
    assert len(found.dropped) + len(found.genes) + len(found.exons) == 120 + 140


def test_network_settings_choose_the_nodes():
    datasets = sheet(levels(lambda data: data.inclusion[:50]))
    hosts = written.models()[0]["gene"][:50].nunique()
    for network, counts in (
        ({}, (hosts, 50)),
        ({"genes": "expressed"}, (120, 50)),
        ({"layers": "genes"}, (120, 0)),
    ):
        found = index(datasets, network=network)
        assert (len(found.genes), len(found.exons)) == counts


def test_logged_tables_and_frames_are_used_as_given():
    rng = np.random.default_rng(0)

    def draw(ids):
        return {
            name: pd.DataFrame(rng.normal(size=(len(ids), 8)), ids, list("abcdefgh"))
            for name in ("one", "two")
        }

    hosts = {"e1": "g2", "e2": "g1", "e3": "g1"}
    logs, scores = draw(["g1", "g2"]), draw(list(hosts))
    scores["one"].iloc[0, 0] = np.nan
    rows = [f"{n},{save(logs[n], n + '.g')},{save(scores[n], n + '.e')},log\n" for n in logs]
    Path("sheet.csv").write_text("dataset,expression,inclusion,scale\n" + "".join(rows))
    exons = save(pd.Series(hosts, name="gene"), "exons.tsv", index_label="exon")
    study = index("sheet.csv", exons=exons).study
    np.testing.assert_array_equal(study.datasets[0].expression, logs["one"])
    np.testing.assert_array_equal(study.datasets[0].inclusion, scores["one"])
    np.testing.assert_allclose(study.datasets[0].host_abundance, 2 ** logs["one"].iloc[[1, 0, 0]])
    assert_same(study_from_frames(logs, scores, hosts, complete({"datasets": ""})), study)


def test_linear_frames_take_the_path_of_files(reference):
    study = study_from_frames(
        {name: data.genes for name, data in tables().items()},
        {name: data.inclusion for name, data in tables().items()},
        None,
        complete({"datasets": ""}),
        scale="linear",
    )
    assert_same(study, reference)


def test_frames_take_groups_types_and_covariates():
    data = tables()
    exon, samples = data[FIRST].inclusion.index[0], data[FIRST].genes.columns
    table = pd.DataFrame({"dataset": FIRST, "sample": samples, "factor_batch": ["a", "B", "A"] * 4})

    def study(covariates):
        frames = (
            {name: getattr(own, side) for name, own in data.items()}
            for side in ("genes", "inclusion")
        )
        config, groups = complete({"datasets": ""}), dict.fromkeys(list(data)[:2], "lab")
        extras = {
            "groups": groups,
            "types": {exon: "retained intron"},
            "samples": as_sheet(covariates),
        }
        return study_from_frames(*frames, None, config, "linear", **extras)

    found = study(table)
    assert found.groups.tolist() == [0, 0, 1, 2] and (found.nodes.exons["type"] == "RI").sum() == 1
    assert [dataset.fitted_terms for dataset in found.datasets] == [1, 0, 0, 0]
    values = found.datasets[0].expression
    np.testing.assert_allclose(values[:, 1::3].mean(axis=1), values.mean(axis=1))
    with pytest.raises(InputError, match="line 2: `factor_batch` is empty"):
        study(table.assign(factor_batch=table["factor_batch"][1:]))
