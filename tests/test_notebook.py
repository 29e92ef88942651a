"""The Python interface."""

import io
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from matplotlib.figure import Figure
from profiles.indexed import assert_same

import cospex
from cospex.errors import InputError
from cospex.report import figures
from cospex.runtime.files import write_result
from cospex.simulate.modules import Design, exon_signs, simulate
from cospex.simulate.recovery import jaccard

PLANTED = simulate(
    Design(150, 180, 5, (20, 20, 20), modules=1, sizes=(12, 12), recurrences=(5,), decoys=0), 3
)
NODES, (*MINED, HELD_OUT), (MODULE,) = PLANTED.study.nodes, PLANTED.study.datasets, PLANTED.modules
GENES, EXONS = NODES.genes["id"], NODES.exons["id"]
HOSTS = dict(zip(EXONS, GENES[NODES.hosts], strict=True))


def frames(datasets):
    """Expression and inclusion, with sample names that no two datasets share."""
    names = {d.name: [f"{d.name} {n}" for n in range(len(d.samples))] for d in datasets}
    return (
        {d.name: pd.DataFrame(d.expression, GENES, names[d.name]) for d in datasets},
        {d.name: pd.DataFrame(d.inclusion, EXONS, names[d.name]) for d in datasets},
    )


EXPRESSION, INCLUSION = frames(MINED)


def annotated(frame, obs=None, var=None):
    found = AnnData(frame.to_numpy().T, obs=obs, var=var)
    found.obs_names, found.var_names = list(frame.columns), list(frame.index)
    return found


@pytest.fixture(scope="module")
def splicing_run():
    return cospex.find(cospex.load(inclusion=INCLUSION, hosts=HOSTS), progress=False)


def test_the_functions_and_the_workflow_give_equal_tables(example_study, tmp_path, capsys):
    found, opened = cospex.find(example_study), cospex.open_run(example_study)
    assert "[8/8] Diagnostics" in capsys.readouterr().err
    results = example_study / "results"
    written = {
        str(path.relative_to(results).with_suffix("")): path
        for path in results.rglob("*.tsv")
        if not {"example", "exports", "queries"} & set(path.relative_to(results).parts)
    }
    assert min(map(len, (found.splicing, found.enrichment, found.regulators, found.traits))) > 0
    for run in (found, opened):
        assert set(run.tables) == set(written)
    for name, path in written.items():
        write_result(found.tables[name], tmp_path / "table.tsv")
        assert (tmp_path / "table.tsv").read_text() == path.read_text(), name
        assert opened.tables[name].shape == found.tables[name].shape, name
    pd.testing.assert_frame_equal(found.summary, opened.summary, atol=1e-5)
    exported = pd.read_csv(results / "splicing/exports/sample_scores.exons.tsv", sep="\t")
    pd.testing.assert_frame_equal(found.sample_scores("exons")[list(exported)], exported)
    stored = pd.read_csv(next(results.glob("queries/*/members.tsv")), sep="\t")
    (asked,) = found.loaded.config["queries"]
    assert cospex.query(found, asked).members["id"].tolist() == stored["id"].tolist()


def test_every_chart_of_the_report_is_a_method_that_gives_a_figure(example_study):
    run = cospex.open_run(example_study)
    charts = [name.removesuffix("_figure") for name in dir(figures) if name.endswith("_figure")]
    of_one = ("heat_map", "regulator", "event_types", "network", "heaviness", "isoforms", "levels")
    arguments = dict.fromkeys((*of_one, "rna_map"), ["S1"]) | {"measure": ["S1", "length_bias"]}
    arguments |= dict.fromkeys(("trait", "forest"), ["S1", "survival"])
    for chart in set(charts) - {"fold"}:
        figure = getattr(run.plot, chart)(*arguments.get(chart, []))
        assert isinstance(figure, Figure) and figure.axes, chart
    assert run.plot.regulator("S1")._repr_png_().startswith(b"\x89PNG")
    event = run.members.query("family == 'S1'").iloc[2]
    for name in event[["id", "host", "symbol"]]:
        texts = [text for axes in run.plot.isoforms("S1", name).axes for text in axes.texts]
        assert texts[-1].get_text() == f"{event['symbol']}: {event['rises']}"
    with pytest.raises(InputError, match="`TP53` is no event or host gene of S1"):
        run.plot.levels("S1", "TP53")
    with pytest.raises(InputError, match="`AAAA` is no mapped word of S1. Use one of: TGCATG"):
        run.plot.rna_map("S1", "AAAA")
    with pytest.raises(InputError, match="no kind `genes`.*splicing, expression"):
        run.plot.activity("genes")


def test_a_run_that_has_drawn_can_be_pickled(splicing_run):
    def drawn(run):
        run.plot.network("S1").savefig(picture := io.BytesIO(), format="raw", dpi=20)
        return picture.getvalue()

    before = drawn(splicing_run)
    again = pickle.loads(pickle.dumps(splicing_run))
    pd.testing.assert_frame_equal(again.summary, splicing_run.summary)
    assert drawn(again) == before


def test_frames_in_give_the_planted_module_in_the_users_ids():
    results = cospex.find_families(EXPRESSION, INCLUSION, HOSTS, significance={"shuffles": 0})
    assert jaccard(results.families["genes"][0].split(","), GENES[MODULE.genes]) > 0.9


def test_anndata_and_one_table_of_all_datasets_give_the_study_of_frames():
    expected = cospex.load(EXPRESSION, INCLUSION, HOSTS).study
    genes, exons = (pd.concat(layer.values(), axis=1) for layer in (EXPRESSION, INCLUSION))
    obs = pd.DataFrame({"dataset": genes.columns.str.split().str[0]}, genes.columns)
    var = pd.DataFrame({"gene": HOSTS})
    for loaded in (
        cospex.load(genes, exons.assign(gene=HOSTS), samples=obs),
        cospex.load(annotated(genes, obs), annotated(exons, var=var)),
        cospex.load({name: annotated(f) for name, f in EXPRESSION.items()}, INCLUSION, HOSTS),
    ):
        assert_same(loaded.study, expected)


def test_the_samples_frame_excludes_and_adjusts_as_the_sheet_does():
    first = EXPRESSION[MINED[0].name].columns
    samples = pd.DataFrame({"exclude": first == first[0], "covariate_age": range(20)}, first)
    groups = dict.fromkeys(list(EXPRESSION)[:2], "lab")
    study = cospex.load(EXPRESSION, samples=samples, groups=groups).study
    assert [len(dataset.samples) for dataset in study.datasets] == [19, 20, 20, 20]
    assert [dataset.fitted_terms for dataset in study.datasets] == [1, 0, 0, 0]
    assert study.groups.tolist() == [0, 0, 1, 2]


def test_a_splicing_only_run_replicates_in_new_frames_and_refuses_its_own(splicing_run):
    assert jaccard(splicing_run.splicing["exons"][0].split(","), EXONS[MODULE.exons]) > 0.8
    assert splicing_run.families.empty and splicing_run.expression.empty
    found = cospex.score(splicing_run, inclusion=frames([HELD_OUT])[1], draws=199)
    assert found.families.set_index("family")["replicates"]["S1"]
    rows = np.random.default_rng(1).permutation(len(EXONS))
    unrelated = frames([replace(HELD_OUT, inclusion=HELD_OUT.inclusion[rows])])[1]
    assert not cospex.score(splicing_run, None, unrelated, draws=199).families["replicates"].any()
    with pytest.raises(InputError, match="holds the values of the mined dataset"):
        cospex.score(splicing_run, inclusion=INCLUSION)


def test_relate_finds_a_trait_and_leaves_the_run_as_it_was(splicing_run):
    members = pd.concat(INCLUSION.values(), axis=1).iloc[MODULE.exons]
    level = (members.sub(members.mean(axis=1), axis=0) * exon_signs(MODULE.exons)).mean()
    traits = pd.DataFrame({"level": level, "noise": np.random.default_rng(1).random(len(level))})
    tested = cospex.relate(splicing_run, traits.add_prefix("trait_")).traits
    q = tested.query("family == 'S1' and dataset == ''").set_index("trait")["q_value"]
    assert q["level"] < 0.01 and q["noise"] > 0.05 and splicing_run.traits.empty
    with pytest.raises(InputError, match="has no trait"):
        cospex.relate(splicing_run, traits)


def test_names_in_the_display_stay_text():
    hosts = {exon: f"<b>{host}" for exon, host in HOSTS.items()}
    run = cospex.find(cospex.load(None, INCLUSION, hosts), significance={"shuffles": 0})
    assert "&lt;b&gt;" in run._repr_html_() and "<b>" not in run._repr_html_()
    assert "not tested against chance" in repr(run)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cospex.find_families({}, shuffles=5), "no setting `shuffles`"),
        (lambda: cospex.load(EXPRESSION, mining={"min_gene": 3}), "Did you mean `min_genes`"),
        (lambda: cospex.load({"a": np.ones((9, 9))}), "holds a ndarray"),
        (lambda: cospex.score(EXPRESSION[MINED[0].name], EXPRESSION), "holds no signatures"),
        (lambda: cospex.find(EXPRESSION), "through `cospex.load`"),
        (lambda: cospex.find(cospex.load(EXPRESSION), cores=0), "`cores` is 0"),
        (lambda: cospex.find(cospex.load(EXPRESSION), references={"corum": "no"}), "no does not"),
    ],
)
def test_a_wrong_call_says_what_to_do(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_modules_of_the_manual_hold_the_same_objects():
    from cospex.mining.results import read_results
    from cospex.notebook import find_families
    from cospex.query.answer import run_query
    from cospex.query.networks import open_study

    for function in (find_families, read_results, run_query, open_study):
        assert getattr(cospex, function.__name__) is function
    assert cospex.query.answer.run_query is run_query and callable(cospex.query)
    assert all(getattr(cospex, name) for name in dir(cospex))


def test_the_package_and_the_command_line_load_no_heavy_library():
    code = "import sys, cospex.cli; print(*{'numpy', 'pandas', 'numba'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
