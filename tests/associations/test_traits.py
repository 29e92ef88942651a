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
from cospex.associations.traits import relate_traits, untested_traits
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


def test_survival_is_coxs_first_step_and_survives_separation():
    found = own_rows(SAMPLES, "survival")
    for name, own in SAMPLES.groupby("dataset"):
        model = PHReg(own["trait_survival_time"], SCORE[own.index], own["trait_survival_event"])
        slope, information = model.score(np.zeros(1))[0], -model.hessian(np.zeros(1))[0, 0]
        assert found.at[name, "effect"] == pytest.approx(slope / information, 1e-3)
        assert found.at[name, "standard_error"] == pytest.approx(information**-0.5, 1e-3)
    ordered = own_rows(NAMES.assign(trait_os_time=9 - SCORE, trait_os_event="Dead"), "os")
    assert ordered["effect"].between(1, 10).all() and (ordered["q_value"] < 1e-4).all()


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
        ("sample,dataset,exclude,trait_x\ns1,a,,1\ns2,a,yes,", [], ["s2"]),
        ("sample,dataset,exclude,trait_x\ns1,a,no,1", ["s1"], []),
        ("sample,dataset,covariate_y,trait_x\ns1,a,2,1", ["s1"], []),
        ("sample,dataset,source,trait_x\ns1,a,a,1\ns2,c,a,1", ["s1"], []),
    ],
)
def test_traits_alone_choose_no_samples(sheet, text, samples, excluded):
    entry = {each.name: each for each in apply_samples(ENTRIES, sheet(f"{text}\n"))}["a"]
    assert (entry.samples, entry.excluded) == (samples, excluded)


def test_samples_are_found_by_name_and_the_rest_is_told():
    first = STUDY.names[0]
    listed = pd.DataFrame({"dataset": first, "sample": ["S001", "gone"], "trait_x": [5, 6]})
    traits = match_traits(STUDY, as_sheet(listed))
    assert traits.table.dropna().values.tolist() == [[first, "s001", 5]]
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
    assert len(traits.notes) == 1 and "no `trait_os_time`" in traits.notes[0]
