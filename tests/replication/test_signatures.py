"""Signatures: what they hold, how they meet new data, and small experiments."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import cospex
from cospex.cli.score import score
from cospex.errors import InputError
from cospex.report.scored_files import write_score
from cospex.runtime.files import read_result, write_result
from cospex.simulate.modules import Design, exon_signs, simulate

DESIGN = Design(200, 260, 4, (20, 20, 20), modules=4, sizes=(8, 12), recurrences=(4,), decoys=0)
SIMULATION = simulate(replace(DESIGN, correlations=(0.85,), missing=0), 2)
NODES, (*MINED, NEW) = SIMULATION.study.nodes, SIMULATION.study.datasets
GENES, MODULE = NODES.genes["id"].to_numpy(), SIMULATION.modules[0]


def event_ids(hosts=GENES, chrom="1", shift=0):
    starts = 1000 * np.arange(len(NODES.exons)) + 101 + shift
    return [f"{hosts[h]}:{chrom}:{s}-{s + 99}" for h, s in zip(NODES.hosts, starts, strict=True)]


def tables(dataset=NEW, genes=GENES, events=None):
    return (
        pd.DataFrame(dataset.expression, genes, dataset.samples),
        pd.DataFrame(dataset.inclusion, events or event_ids(), dataset.samples),
    )


@pytest.fixture(scope="module")
def run():
    layers = ({d.name: tables(d)[layer] for d in MINED} for layer in (0, 1))
    return cospex.find(cospex.load(*layers), progress=False, significance={"shuffles": 0})


@pytest.fixture(scope="module")
def planted(run):
    """The name of the first module's splicing programme."""
    events = run.signatures.query("kind == 'splicing'")
    return events["family"][events["id"].isin(np.array(event_ids())[MODULE.exons])].mode()[0]


def command(folder, signatures, *options, samples=slice(None)):
    for role, table in zip(("expression", "inclusion"), tables(), strict=True):
        table.iloc[:, samples].to_csv(folder / f"{role}.tsv", sep="\t")
    sheet = "dataset\texpression\tinclusion\tscale\nnew\texpression.tsv\tinclusion.tsv\tlog\n"
    (folder / "new.tsv").write_text(sheet)
    write_result(signatures, folder / "signatures.tsv")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        arguments = ["signatures.tsv", "new.tsv", "--out", "out", "--draws", "199", *options]
        return CliRunner().invoke(score, arguments)


def test_a_signature_has_each_members_mean_and_spread_and_no_sample(run):
    table = run.signatures
    assert table[["family", "id", "sign"]].equals(run.members[["family", "id", "sign"]])
    first = table[table["layer"] == "exon"].iloc[0]
    values = np.array([tables(dataset)[1].loc[first["id"]] for dataset in MINED])
    assert first["mean"] == pytest.approx(values.mean())
    assert first["sd"] == pytest.approx(np.sqrt(values.var(axis=1, ddof=1).mean()))
    assert first["id"].endswith(f":{first['start']}-{first['end']}")
    assert not any(name in table.to_csv() for name in (*NEW.samples, *(d.name for d in MINED)))


def test_the_file_alone_gives_the_runs_verdicts_and_a_report(run, tmp_path):
    done = command(tmp_path, run.signatures)
    assert done.exit_code == 0, done.output
    expected = cospex.score(run, *tables(), draws=199)
    assert expected.families["replicates"].all()
    for name, table in expected.tables.items():
        assert len(read_result(tmp_path / f"out/{name}.tsv", [])) == len(table)
    written = read_result(tmp_path / "out/splicing/replication.tsv", [])
    np.testing.assert_allclose(written["q_value"], expected.splicing["q_value"], rtol=1e-5)
    count = run.signatures.query("layer == 'exon'")["id"].nunique()
    assert f"{count} of the signatures' {count} events met" in done.output
    page = (tmp_path / "out/report.html").read_text()
    assert f"{len(expected.families)} of {len(expected.families)} findings replicate" in page
    assert NEW.samples[0] not in page


def test_a_later_score_replaces_all_and_spares_a_run_and_its_own_inputs(run, tmp_path):
    command(tmp_path, run.signatures)
    assert command(tmp_path, run.signatures.query("kind == 'expression'")).exit_code == 0
    assert not list(tmp_path.glob("out/splicing/*.tsv")) and not (tmp_path / "out/kept").exists()
    assert (
        "would replace" in command(tmp_path, run.signatures, "--samples", "out/traits.tsv").output
    )
    (tmp_path / "out/profiles").mkdir()
    (tmp_path / "out/profiles/study.npz").touch()
    assert "holds a run's results" in command(tmp_path, run.signatures).output


def test_events_meet_by_place_however_hosts_and_chromosomes_are_spelled(run):
    events = event_ids([f"other{gene}" for gene in GENES], "chr1")
    found = cospex.score(run.signatures, inclusion=tables(events=events)[1], draws=199)
    met = found.members.query("layer == 'exon'")
    assert (met["met"] == "other" + met["id"].str.replace(":1:", ":chr1:")).all()
    assert found.splicing["replicates"].all() and found.expression.empty


def test_events_on_one_interval_meet_their_own_type_and_rival():
    ids = ["A:1:10-20", "A:RI:1:10-20", "A:MXE:1:10-20:30-40", "A:MXE:1:10-20:50-60", "e7"]
    levels = pd.DataFrame(np.random.default_rng(1).random((5, 2)), ids, ["a", "b"])
    sets = pd.DataFrame(
        {"id": ["x", "y", "Z:MXE:1:10-20:50-60", "e7"], "type": ["IR", "ES", "MXE", "SE"]}
    ).assign(family="mine", chrom=["1", "1", "1", ""], start=[10, 10, 10, 0], end=[20, 20, 20, 0])
    met = cospex.score(sets, inclusion=levels).members["met"]
    assert met.tolist() == [ids[1], ids[0], ids[3], "e7"]


def test_another_assembly_or_organism_is_refused(run):
    with pytest.raises(InputError, match="different genome assemblies"):
        cospex.score(run.signatures, *tables(events=event_ids(shift=300)))
    human = run.signatures.query("kind == 'expression'")
    for ours, theirs in (("GENE", "Gene"), ("ENSG0", "ENSMUSG0")):
        renamed = human.assign(id=human["id"].str.replace("G", ours), symbol="")
        with pytest.raises(InputError, match="different organisms"):
            cospex.score(renamed, tables(genes=[g.replace("G", theirs) for g in GENES])[0])


def test_a_layer_that_cannot_meet_is_left_out_with_a_note(run, caplog):
    events = [f"event_{number}" for number in NODES.exons.index]
    found = cospex.score(run.signatures, *tables(events=events), draws=199)
    assert "one layer is not scored" in caplog.text
    assert found.expression["replicates"].all() and found.splicing.empty


def test_an_alias_meets_where_the_id_does_not(run):
    genes = run.signatures.query("kind == 'expression'")
    found = cospex.score(
        genes.assign(aliases="none,old" + genes["id"]), tables(genes="old" + GENES)[0], draws=19
    )
    assert (found.members["met"] == "old" + found.members["id"]).all()


def test_a_users_own_sets_as_a_spreadsheet_saves_them(tmp_path):
    genes = GENES[MODULE.genes]
    rows = "".join(f"=My set;{gene};Up\r\n" for gene in genes)
    (tmp_path / "sets.csv").write_text(f"My sets\r\n\r\nFamily;ID;Sign\r\n{rows};;\r\n")
    found = cospex.score(tmp_path / "sets.csv", tables()[0], draws=199)
    assert found.expression[["family", "replicates", "n_met"]].to_numpy().tolist() == [
        ["=My set", True, len(genes)]
    ]
    values = tables()[0].loc[genes].T
    plain = ((values - values.mean()) / values.std(ddof=0)).mean(axis=1)
    np.testing.assert_allclose(found.sample_scores("genes")["=My set"], plain, atol=1e-4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "line 2: `format_version` .* later cospex"),
        ({"sign": "sideways"}, "line 2: `sign` .* is no sign"),
        ({"mean": "high"}, "`mean`: `high` is not a number"),
        (dict.fromkeys(["mean", "sd", "membership", "score_spread"], "1,200"), "a thousands sep"),
        ({"layer": "protein"}, "is no layer"),
        ({"family": "sample"}, "cannot name a set"),
        ({"settings": "{"}, "`settings` is damaged"),
        ({"settings": '{"seed": "x"}'}, "`settings`, seed"),
    ],
)
def test_a_bad_cell_is_named(run, change, message):
    with pytest.raises(InputError, match=message):
        cospex.score(run.signatures.assign(**change), *tables())


def test_one_sample_is_scored_by_the_signatures_means_and_spreads(run, planted, tmp_path):
    done = command(tmp_path, run.signatures, samples=slice(1))
    assert "that takes 6 samples" in done.output, done.output
    own = run.signatures[run.signatures["family"] == planted].set_index("id")
    levels = tables()[1].iloc[:, 0][own.index]
    written = read_result(tmp_path / "out/splicing/replication.samples.exons.tsv", [])
    expected = (own["sign"] * (levels - own["mean"]) / own["sd"]).mean()
    assert written[planted].item() == pytest.approx(expected, abs=1e-3)
    assert "scored in 1 new sample" in (tmp_path / "out/report.html").read_text()


@pytest.mark.parametrize("size", [2, 3])
def test_two_small_groups_are_told_apart_with_the_change_of_inclusion(run, planted, size):
    inclusion = tables()[1].iloc[:, : 2 * size].copy()
    inclusion.iloc[MODULE.exons] = 0.5 + np.random.default_rng(1).normal(
        0, 0.03, (len(MODULE.exons), 2 * size)
    )
    inclusion.iloc[MODULE.exons, size:] += 0.3 * exon_signs(MODULE.exons)
    samples = pd.DataFrame(
        {"trait_arm": ["control"] * size + ["knockdown"] * size}, inclusion.columns
    )
    found = cospex.score(run.signatures, inclusion=inclusion, samples=samples, draws=19)
    best = found.traits.iloc[0]
    assert best["family"] == planted and best["level"] == "knockdown" and best["q_value"] < 0.01
    own = run.signatures[run.signatures["family"] == planted].set_index("id")
    changes = inclusion.iloc[:, size:].mean(axis=1) - inclusion.iloc[:, :size].mean(axis=1)
    assert best["mean_change"] == pytest.approx((own["sign"] * changes[own.index]).mean(), abs=1e-4)


def test_a_gap_does_not_move_a_small_datasets_score_by_the_members_offset(run, planted):
    own = run.signatures[run.signatures["family"] == planted].set_index("id")
    levels = pd.DataFrame(dict.fromkeys("abc", own["mean"]))
    levels.iloc[0] = [1, 1, np.nan]
    scores = cospex.score(run.signatures, inclusion=levels).sample_scores("exons")[planted]
    assert scores.nunique() == 1 and scores[0] != 0


def test_a_score_has_a_runs_shape_and_relate_takes_it(run, planted):
    found = cospex.score(run, *tables(), draws=199)
    assert found.traits.empty and "replicate" in repr(found) and planted in found.summary.index
    scores = found.sample_scores("exons")
    assert found.sample_scores["exons"] is scores
    sheet = scores[["sample"]].assign(trait_size=scores[planted] + np.sin(scores.index) / 5)
    related = pickle.loads(pickle.dumps(cospex.relate(found, sheet)))
    assert related.traits.query("family == @planted")["q_value"].max() < 1e-4
    assert related.families.equals(found.families)
    for figure in (related.plot.trait(planted, "size"), related.plot.sample_scores()):
        assert figure.axes


def test_a_family_whose_hosts_are_not_among_the_genes_is_not_tested(run):
    events = event_ids([f"other{gene}" for gene in GENES])
    found = cospex.score(run.signatures.query("kind == 'families'"), *tables(events=events))
    assert (found.activity["exon_p_value"] < 0.01).all() and not found.families["n_tested"].any()


def test_families_in_one_layer_get_their_scores_and_a_page_without_findings(run, tmp_path):
    found = cospex.score(run.signatures.query("kind == 'families'"), tables()[0], draws=19)
    assert list(found.sample_scores) == ["genes"] and found.summary.empty
    write_score(found.findings, found.tables, tmp_path)
    assert "0 findings scored" in (tmp_path / "report.html").read_text()
