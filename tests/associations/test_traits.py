from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from planting import planted_study
from scipy import stats
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.regression.linear_model import OLS

from cospex.associations.numbered_cores import find_cores
from cospex.associations.sample_scores import sample_scores
from cospex.associations.sample_traits import match_traits
from cospex.associations.trait_notes import untested_traits
from cospex.associations.traits import relate_traits
from cospex.errors import InputError
from cospex.kinds import SPLICING
from cospex.readers.datasets_sheet import Entry
from cospex.readers.samples_sheet import apply_samples, as_sheet, read_samples
from cospex.readers.trait_columns import read_traits

PLANTED, RESULTS = planted_study()
STUDY = PLANTED.study
SAMPLES = PLANTED.samples
SCORE = sample_scores(STUDY, find_cores(STUDY, RESULTS[SPLICING]), "exons")["S1"]
NAMES = SAMPLES[["dataset", "sample"]]
ENTRIES = [Entry(name, [f"{name}.tsv"], True) for name in "ab"]


def own_rows(samples, trait, study=STUDY):
    table = relate_traits(study, RESULTS, samples)
    return table[(table["family"] == "S1") & (table["trait"] == trait)].set_index("dataset")


@pytest.fixture
def sheet(tmp_path):
    def written(text):
        (tmp_path / "samples.csv").write_text(text)
        return str(tmp_path / "samples.csv")

    return written


def test_planted_traits_are_first_and_permuted_ones_give_chance_p_values():
    pooled = relate_traits(STUDY, RESULTS, SAMPLES).query("dataset == '' and q_value <= 0.05")
    first = pooled.groupby("trait")["family"].first()
    assert first.to_dict() == dict.fromkeys(["response", "size", "survival"], "S1")
    rng = np.random.default_rng(1)
    skewed = {f"trait_{n}": np.exp(rng.permutation(SAMPLES["trait_size"]) / 3) for n in range(40)}
    null = relate_traits(STUDY, RESULTS, NAMES.assign(**skewed))
    assert null["q_value"].min() > 0.05
    for _, rows in null.groupby(null["dataset"] == ""):
        assert 0.025 < (rows["p_value"] <= 0.05).mean() < 0.07


def test_effects_are_those_of_least_squares_with_the_covariates():
    samples = SAMPLES.assign(covariate_age=SAMPLES["trait_age"], factor_lane=SAMPLES.index % 3)
    found, alone, lanes = own_rows(samples, "size"), [], pd.get_dummies(samples["factor_lane"])
    design = samples[["trait_size", "covariate_age"]].join(lanes).astype(float).dropna()
    for name, own in design.groupby(samples["dataset"]):
        fit = OLS(SCORE[own.index], own).fit()
        ranks = stats.norm.ppf((SCORE[own.index].rank() - 0.5) / len(own))
        expected = fit.params.iloc[0], fit.bse.iloc[0], OLS(ranks, own).fit().pvalues.iloc[0]
        assert found.loc[name, ["effect", "standard_error", "p_value"]].tolist() == pytest.approx(
            expected, 1e-3
        )
        alone.append(own.iloc[:, 1:].add_prefix(name))
    joint = pd.concat([design["trait_size"], pd.concat(alone).fillna(0)], axis=1)
    assert found.at["", "effect"] == pytest.approx(
        OLS(SCORE[joint.index], joint).fit().params.iloc[0], 1e-3
    )
    assert found.at["", "n_samples"] == len(design)


def cox(samples, held=(), score=SCORE):
    known = samples.dropna(subset=list(held))
    design = pd.get_dummies(known[list(held)].assign(score=score), drop_first=True, dtype=float)
    time, event = known["trait_os_time"], known["trait_os_event"]
    fit = PHReg(time, design, event.to_numpy(), strata=known["dataset"], ties="efron").fit()
    place = design.columns.get_loc("score")
    return fit.params[place], fit.bse[place], *fit.conf_int()[place], len(known), event.sum()


def strong_survival(seed=1):
    rng = np.random.default_rng(seed)
    age = rng.normal(60, 10, len(NAMES))
    return NAMES.assign(
        trait_os_time=np.ceil(10 * rng.exponential(np.exp(-2 * SCORE - (age - 60) / 15))),
        trait_os_event=(rng.random(len(NAMES)) < 0.7).astype(int),
        adjust_age=np.where(NAMES.index % 11, age, np.nan),
        adjust_stage=rng.choice(["I", "II", "III"], len(NAMES)),
    )


@pytest.mark.parametrize("held", [(), ("adjust_age", "adjust_stage")])
def test_survival_is_coxs_fit_in_each_dataset_and_stratified(held):
    samples = strong_survival()[["dataset", "sample", "trait_os_time", "trait_os_event", *held]]
    found = own_rows(samples, "os")
    for name, own in [*samples.groupby("dataset"), ("", samples)]:
        effect, error, low, high, subjects, events = cox(own, held)
        scores = SCORE[own.dropna().index]
        centred = scores - scores.groupby(samples["dataset"]).transform("mean")
        sd = np.sqrt((centred**2).sum() / (len(scores) - own["dataset"].nunique()))
        columns = ["effect", "standard_error", "effect_per_sd", "ci_low", "ci_high"]
        expected = effect, error, effect * sd, low * sd, high * sd
        assert found.loc[name, columns].tolist() == pytest.approx(expected, 2e-3)
        assert found.loc[name, ["n_subjects", "n_events"]].tolist() == [subjects, events]
    assert not found["penalised"].any() and found.at["", "effect"] > 1.5


def test_a_score_that_orders_the_deaths_is_penalised():
    found = own_rows(NAMES.assign(trait_os_time=9 - SCORE, trait_os_event="Dead"), "os")
    assert found["penalised"].all() and (found["q_value"] < 1e-4).all()
    assert found["effect_per_sd"].between(2, 20).all() and (found["ci_low"] > 0).all()


@pytest.mark.parametrize("kind", ["number", "rare level"])
def test_intervals_for_one_sd_are_those_of_least_squares(kind):
    rare = SCORE.groupby(NAMES["dataset"]).rank(ascending=False) <= 3
    values = SAMPLES["trait_size"] if kind == "number" else rare.astype(float)
    trait = values if kind == "number" else np.where(rare, "yes", "no")
    found = own_rows(NAMES.assign(trait_x=trait, adjust_age=strong_survival()["adjust_age"]), "x")
    design = pd.DataFrame({"x": values, "age": strong_survival()["adjust_age"], "one": 1.0})
    checked = 0
    for name, own in design.dropna().groupby(NAMES["dataset"]):
        if name in found.index:
            fit, checked = OLS(SCORE[own.index], own).fit(), checked + 1
            unit = (own["x"].std() if kind == "number" else 1) / SCORE[own.index].std()
            expected = np.array([fit.params["x"], *fit.conf_int().loc["x"]]) * unit
            columns = ["effect_per_sd", "ci_low", "ci_high"]
            assert found.loc[name, columns].tolist() == pytest.approx(expected, 2e-3)
    assert checked >= 2 and found["n_events"].isna().all()


def test_an_adjustment_explains_a_trait_away_but_not_itself():
    rng = np.random.default_rng(2)
    purity = SCORE + rng.normal(0, 0.2, len(SCORE))
    samples = NAMES.assign(trait_purity=purity, trait_echo=purity + rng.normal(0, 0.3, len(SCORE)))
    held = samples.assign(adjust_purity=purity)
    assert own_rows(samples, "echo").at["", "p_value"] < 1e-10
    assert own_rows(held, "echo").at["", "p_value"] > 0.05
    assert own_rows(held, "purity")["effect"].equals(own_rows(samples, "purity")["effect"])


def test_an_adjustment_that_a_dataset_lacks_does_not_apply_there():
    first = NAMES["dataset"] == STUDY.names[0]
    samples = SAMPLES.assign(adjust_age=strong_survival()["adjust_age"].mask(first))
    assert own_rows(samples, "size").at[STUDY.names[0], "effect"] == pytest.approx(
        own_rows(SAMPLES, "size").at[STUDY.names[0], "effect"]
    )
    notes = " ".join(match_traits(STUDY, as_sheet(samples)).notes)
    assert f"not held fixed, in: {STUDY.names[0]}" in notes and "is missing for" in notes


def test_opposed_datasets_are_heterogeneous_and_a_group_counts_once():
    turned = np.where(SAMPLES["dataset"] < STUDY.names[2], -1, 1) * SAMPLES["trait_size"]
    assert own_rows(NAMES.assign(trait_size=turned), "size").at["", "i_squared"] > 0.8
    grouped = replace(STUDY, datasets=tuple(replace(d, group="one") for d in STUDY.datasets))
    found = own_rows(SAMPLES, "size", grouped)
    assert found.at["", "p_value"] > found["p_value"].min() and found["i_squared"].isna().all()


def test_levels_are_compared_with_a_baseline_or_with_the_rest():
    samples = NAMES.assign(
        trait_drug=np.where(SCORE > 0, "Dex", "untreated"),
        trait_stage=np.select([NAMES.index < 2, SCORE > 0.5, SCORE > 0], ["0a", "III", "II"], "I"),
    )
    drug, stage = (own_rows(samples, name).loc[[""]] for name in ("drug", "stage"))
    assert drug["level"].tolist() == ["Dex"] and drug["effect"].item() > 1
    assert stage.sort_values("effect")["level"].tolist() == ["I", "II", "III"]


def test_a_trait_that_cannot_be_tested_is_named():
    samples = NAMES.assign(
        trait_same="yes",
        trait_empty=np.nan,
        trait_cohort=NAMES["dataset"],
        trait_patient=[f"p{n}" for n in NAMES.index],
        trait_rare=(NAMES["sample"] < "s002").astype(int),
        trait_lane=NAMES.index % 2,
        factor_lane=NAMES.index % 2,
        trait_os_time=5,
        trait_os_event=0,
    )
    traits = match_traits(STUDY, as_sheet(samples))
    table = relate_traits(STUDY, RESULTS, traits)
    names = [note.split("`")[1] for note in untested_traits(traits, table)]
    assert table.empty and names == ["same", "empty", "cohort", "patient", "rare", "lane", "os"]


def test_a_sheet_as_a_spreadsheet_saves_it(sheet):
    text = (
        "Clinical data\nSample;Trait Age;TRAIT_smoker;trait_OS_time;trait_OS_status;trait_drug\n"
        "s1;61,5;TRUE;12;Dead;none\ns2;n/a;true;[Not Available];0:LIVING;Dex\n;;;;;\n"
        "s3;None;FALSE;3,5;alive;#N/A\ns4;40;Unknown;7;1.0;dex\n"
    )
    assert read_traits(read_samples(sheet(text))).astype(object).fillna(-1).to_dict("list") == {
        "age": [61.5, -1, -1, 40],
        "smoker": ["TRUE", "TRUE", "FALSE", -1],
        "os_time": [12, -1, 3.5, 7],
        "os_event": [1, 0, 0, 1],
        "drug": ["none", "Dex", -1, "Dex"],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("trait_age\ns1,50\ns2,60\ns3,>89", "line 4: `>89` in `trait_age` is not a number"),
        ("trait_os_time,trait_os_event\ns1,5,2", "line 2: `2` in `trait_os_event` does not say"),
        ("trait_os_time,trait_os_event\ns1,-5,1", "line 2: `-5` in `trait_os_time` is negative"),
        ("trait_age\ns1,50\ns1,60", "duplicate sample `s1`"),
        *(
            (f"{column}\ns1,50", "Did you mean `trait_age`")
            for column in ("triat_age", "traits_age", "trat_age", "Trait.Age", "traitAge")
        ),
    ],
)
def test_slips_stop_the_run_before_any_job(sheet, text, message):
    with pytest.raises(InputError, match=message):
        apply_samples(ENTRIES, sheet(f"sample,{text}\n"))


def test_a_misspelt_covariate_is_noted_and_other_words_are_not(sheet, caplog):
    read_samples(sheet("sample,covarite_age,train_set,strain,treatment,factor_x\ns1,1,2,3,4,5\n"))
    assert len(caplog.messages) == 1 and "Did you mean `covariate_age`" in caplog.text


@pytest.mark.parametrize(
    ("text", "samples", "excluded"),
    [
        ("sample,dataset\ns1,a", ["s1"], []),
        ("sample,dataset,trait_x\ns1,a,1", [], []),
        ("sample,trait_x\ns1,1", [], []),
        ("sample,dataset,adjust_x\ns1,a,1", [], []),
        ("sample,subject\ns1,p1", [], []),
        ("sample,dataset,subject\ns1,a,p1", ["s1"], []),
        ("sample,dataset,exclude,trait_x\ns1,a,,1\ns2,a,yes,", [], ["s2"]),
        ("sample,dataset,exclude,trait_x\ns1,a,no,1", ["s1"], []),
        ("sample,dataset,covariate_y,trait_x\ns1,a,2,1", ["s1"], []),
        ("sample,dataset,source,trait_x\ns1,a,a,1\ns2,c,a,1", ["s1"], []),
    ],
)
def test_traits_alone_choose_no_samples(sheet, text, samples, excluded):
    entry = {each.name: each for each in apply_samples(ENTRIES, sheet(f"{text}\n"))}["a"]
    assert (entry.samples, entry.excluded) == (samples, excluded)


def test_only_subjects_reach_a_datasets_job(sheet):
    def entries(columns, cells):
        return apply_samples(ENTRIES, sheet(f"sample,dataset,{columns}\ns1,a,{cells}\n"))

    assert entries("trait_x,adjust_y", "1,2") == entries("trait_z", "a") == ENTRIES
    assert [entry.subjects for entry in entries("trait_x,subject", "1,P")] == [{"s1": "P"}, {}]


def test_samples_are_found_by_name_and_the_rest_is_told():
    first = STUDY.names[0]
    listed = pd.DataFrame({"dataset": first, "sample": ["S001", "gone"], "trait_x": [5, 6]})
    traits = match_traits(STUDY, as_sheet(listed))
    assert traits.table.dropna().values.tolist() == [[first, "s001", "s001", 5]]
    assert "The others stay in the study" in traits.notes[0] and "lacks: gone" in traits.notes[1]
    with pytest.raises(InputError, match="several datasets have a sample `S001`"):
        match_traits(STUDY, as_sheet(listed.drop(columns="dataset")))
    with pytest.raises(InputError, match="none of its samples, such as `gone`"):
        match_traits(STUDY, as_sheet(listed[1:]))


def test_survival_needs_no_name_and_a_lone_event_is_noted():
    traits = match_traits(
        STUDY, as_sheet(NAMES.assign(trait_time=1, trait_status=0, trait_os_event=1))
    )
    assert traits.values.columns.tolist() == ["survival_time", "survival_event", "os_event"]
    assert len(traits.notes) == 1 and "`trait_os_event` is not survival" in traits.notes[0]
