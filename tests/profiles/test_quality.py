import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore

import cospex
from cospex.config import complete
from cospex.kinds import EXPRESSION, SPLICING
from cospex.mining.pipeline import mine
from cospex.mining.tables.marks import LayerValues, explained_share
from cospex.networks.stack import aligned
from cospex.profiles.checks.quality import sample_quality
from cospex.profiles.study import Nodes, Study, load_study, save_study
from cospex.report.quality_charts import quality_chart
from cospex.simulate.modules import Design, simulate

DESIGN = Design(
    genes=400, exons=400, datasets=3, samples=(30, 30, 30), modules=1, sizes=(12, 12), decoys=0
)
QUICK = {"mining": {"patience": 15}, "significance": {"shuffles": 0}}


@pytest.fixture
def degraded():
    """Its 30 longest genes follow one factor, and its 30 retained introns another."""
    planted, rng = simulate(DESIGN, 1), np.random.default_rng(1)
    nodes, module = planted.study.nodes, planted.modules[0]
    long = np.setdiff1d(np.arange(400), module.genes)[:30]
    lengths, types = rng.integers(1000, 3000, 400), np.array(["SE"] * 400)
    lengths[long], types[long], types[-25:] = 30000, "RI", "AL"
    for dataset in planted.study.datasets:
        dataset.expression[long] += rng.normal(size=30)
        dataset.inclusion[long] += 0.1 * rng.normal(size=30)
    nodes = Nodes(nodes.genes.assign(length=lengths), nodes.exons.assign(type=types))
    return Study(nodes, planted.study.datasets)


def test_the_measures_are_a_slope_and_means(degraded):
    genes, exons = degraded.nodes.genes, degraded.nodes.exons
    assert sample_quality(degraded)["distal_last_exons"].isna().all()
    placed = exons.assign(id=exons["id"] + ":AL:1:100:50")
    table = sample_quality(Study(Nodes(genes, placed), degraded.datasets)).iloc[:30]
    dataset = degraded.datasets[0]
    slopes = np.polyfit(np.log10(genes["length"]), zscore(dataset.expression, axis=1), 1)[0]
    levels = zscore(dataset.inclusion, axis=1, nan_policy="omit")
    plain = {
        "length_bias": slopes,
        "intron_retention": np.nanmean(levels[exons["type"] == "RI"], axis=0),
        "distal_last_exons": np.nanmean(levels[-25:], axis=0),
        "missing_values": np.isnan(dataset.inclusion).sum(axis=0) / 800,
    }
    np.testing.assert_allclose(table[list(plain)], pd.DataFrame(plain), atol=1e-4)


@pytest.mark.parametrize(
    "kind, name", [(EXPRESSION, "length_bias"), (SPLICING, "intron_retention")]
)
def test_only_the_programme_that_a_measure_explains_follows_it(degraded, kind, name):
    families = mine(degraded, complete({"datasets": "", **QUICK}), kind).families
    assert dict(zip(families[f"n_{kind.layer}"] > 20, families["follows"], strict=True)) == {
        True: name,
        False: "",
    }


@pytest.mark.parametrize("r", [0, 0.5, 0.9])
def test_a_measure_explains_its_squared_correlation_with_the_factor(r):
    rng = np.random.default_rng(0)
    measure, own = rng.normal(size=(2, 2000))
    rows = r * measure + np.sqrt(1 - r * r) * own + rng.normal(size=(10, 2000))
    measure[:200], rows[0, 100:400] = np.nan, np.nan
    adjustment = LayerValues(np.arange(10), rows).adjusted(aligned(np.arange(10)), measure)
    assert explained_share([adjustment]) == pytest.approx(r * r, abs=0.04)


def frames(study):
    ids = study.nodes.genes["id"]
    return {
        d.name: pd.DataFrame(d.expression, ids, [f"{d.name}_{name}" for name in d.samples])
        for d in study.datasets
    }


def test_a_qc_column_with_gaps_marks_its_programme_and_chooses_no_samples(degraded, tmp_path):
    tables = frames(degraded)
    long = (degraded.nodes.genes["length"] > 5000).to_numpy()
    rin = pd.concat([table[long].mean() for table in tables.values()]).iloc[5:]
    samples = pd.DataFrame({"sample": rin.index, "QC_RIN": rin.to_numpy(), "qc_note": "fine"})
    run = cospex.find(cospex.load(tables, samples=samples), progress=False, **QUICK)
    quality = run.tables["sample_quality"]
    assert len(quality) == 90 and "qc_note" not in quality
    np.testing.assert_allclose(quality["qc_rin"], [np.nan] * 5 + rin.tolist())
    assert sorted(run.expression["follows"]) == ["", "qc_rin"]
    marked = run.expression.query("follows != ''")["family"].item()
    assert "technical" in run.summary["warnings"][marked]
    assert run.plot.measure(marked, "qc_rin").axes[0].get_xlabel() == "qc_rin (SD)"
    chart = quality_chart(run.findings)
    assert [(chart.rows[r].finding, chart.columns[c]) for r, c in chart.dots] == [
        (marked, "qc_rin")
    ]
    # Each module once, although it is a family too.
    assert len(run.families) == 2 and sorted(run.summary.index) == ["G1", "G2"]
    save_study(run.loaded.study, tmp_path / "study.npz")
    pd.testing.assert_frame_equal(sample_quality(load_study(tmp_path / "study.npz", None)), quality)


def test_a_qc_row_must_say_whose_it_is_if_datasets_share_its_name(degraded):
    tables = {name: table.set_axis(range(30), axis=1) for name, table in frames(degraded).items()}
    samples = pd.DataFrame({"sample": range(30), "qc_rin": range(30)})
    with pytest.raises(cospex.InputError, match="dataset"):
        cospex.find(cospex.load(tables, samples=samples), progress=False, **QUICK)
