"""Values that are not what their table says."""

import numpy as np
import pandas as pd
import pytest
from profiles.indexed import assert_same, index
from tool_files import written
from tool_files.written import expression, gtf, ready, save, sheet, tables

from cospex.errors import InputError

pytestmark = pytest.mark.usefixtures("folder")


def genes(change, base=ready):
    def write(name, data):
        return base(name, data) | {"expression": save(change(data.genes), f"{name}.g.tsv")}

    return write


def with_unnamed_statistics(table):
    ctrl, treated = table.iloc[:, :6].mean(axis=1), table.iloc[:, 6:].mean(axis=1)
    return table.assign(
        ctrl=ctrl.round(1),
        treated=treated.round(1),
        everything=table.sum(axis=1),
        change=np.log2(treated / ctrl),
        chance=np.linspace(0, 1, len(table)),
    )


def test_statistics_are_told_by_their_values(reference, caplog):
    found = index(sheet(genes(with_unnamed_statistics, expression))).study
    assert found.datasets[0].samples == reference.datasets[0].samples
    assert "statistics: ctrl, treated, everything, change, chance." in caplog.text


def test_a_sample_in_two_units_is_refused_until_one_is_excluded(reference):
    datasets = sheet(
        genes(lambda t: t.assign(again=(t["s003"] * 23).round(), padj=0.5)), *[ready] * 3
    )
    with pytest.raises(InputError, match="`s003` and `again` hold the same values"):
        index(datasets)
    rows = pd.DataFrame({"sample": ["again", "padj"], "dataset": "simulated_000", "exclude": "yes"})
    assert_same(index(datasets, samples=save(rows, "s.tsv", index=False)).study, reference)


def held(table, rows):
    """With samples of unequal depth, and the first rows constant."""
    table = table * np.linspace(1, 3, 12)
    table.iloc[:rows] = 5000.0
    return table


def test_constant_genes_do_not_take_on_the_size_factors():
    dropped = index(sheet(genes(lambda t: held(t, 3), expression))).dropped
    assert dropped[["id", "cause"]].to_numpy().tolist() == [
        [f"ENSG0000{number}", "constant"] for number in range(3)
    ]


def test_nor_do_genes_of_constant_transcripts():
    rows = sum(gene == 0 for gene, *_ in written.models()[1].values())
    datasets = sheet(
        lambda name, data: {"transcripts": save(held(data.transcripts, rows), f"{name}.tsv")}
    )
    dropped = index(datasets, annotation=gtf()).dropped.set_index("id")
    assert dropped.at["ENSG00000", "cause"] == "constant"


def test_a_floor_stays_level():
    given = held(tables()["simulated_000"].genes, 0).clip(lower=3000)
    found = index(sheet(genes(lambda t: held(t, 0).clip(lower=3000), expression))).study
    ids = found.nodes.genes["id"][found.datasets[0].genes]
    floored = found.datasets[0].expression[(given.loc[ids] == 3000).to_numpy()]
    assert len(floored) > 50
    assert np.ptp(floored) == 0


def rmats(change):
    def write(name, data):
        row = written.rmats(name, data)
        table = pd.read_csv(row["inclusion"], sep="\t", dtype=str)
        return row | {"inclusion": save(change(table).set_index("ID"), row["inclusion"])}

    return write


def level_reads(table):
    return table.assign(
        **{
            f"{kind}JC_SAMPLE_{group}": ",".join(["50"] * count)
            for kind in "IS"
            for group, count in ((1, 5), (2, 7))
        }
    )


@pytest.mark.parametrize(
    "writer, message",
    [
        (rmats(lambda table: table[:8]), "too few to verify their order"),
        (rmats(level_reads), "do not tell `s0.*` from"),
        (
            genes(lambda t: t.iloc[:, [1, 0, *range(2, 12)]], rmats(lambda table: table[:40])),
            "look like s000,s001,s002",
        ),
    ],
)
def test_an_rmats_order_that_is_not_verified_is_asked_for(writer, message):
    with pytest.raises(InputError, match=f"{message}.*`inclusion_samples`"):
        index(sheet(writer))


def test_forty_events_can_verify_an_order():
    found = index(sheet(rmats(lambda table: table.sort_values("GeneID")[:40])))
    assert len(found.exons) == 40
