from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from planting import planted_study
from scipy import stats

import cospex
from cospex.associations.numbered_cores import find_cores
from cospex.associations.programme_links import find_links
from cospex.associations.regulators import find_regulators
from cospex.associations.sample_scores import sample_scores, sample_table
from cospex.associations.sample_traits import match_traits
from cospex.associations.trait_notes import describe_traits
from cospex.associations.traits import relate_traits
from cospex.cli.check import check
from cospex.kinds import SPLICING
from cospex.mining.significance.stability import RESAMPLES, Resampling
from cospex.profiles.study import load_study, save_study
from cospex.profiles.subjects import near_copies
from cospex.readers.samples_sheet import as_sheet
from cospex.simulate.controls import repeated

PLANTED, RESULTS = planted_study()
STUDY, SAMPLES = PLANTED.study, PLANTED.samples
UNEVEN = repeated(STUDY, 1, (1, 2, 3))
KEYS = ["family", "trait", "dataset"]


def subjects_of(study):
    return sample_table(study).assign(subject=[s for d in study.datasets for s in d.subjects])


def anonymous(study):
    return replace(study, datasets=tuple(d.changed(subjects=()) for d in study.datasets))


def test_copies_add_no_evidence():
    copies = repeated(STUDY, 1, (3,), noise=0)
    samples = SAMPLES.loc[SAMPLES.index.repeat(3)].assign(
        sample=sample_table(copies)["sample"].values
    )
    columns = ["effect", "standard_error", "p_value", "n_subjects", "n_events"]
    once, thrice = (
        relate_traits(study, RESULTS, sheet).set_index(KEYS).sort_index()
        for study, sheet in ((STUDY, SAMPLES), (copies, samples))
    )
    pd.testing.assert_frame_equal(thrice[columns], once[columns], rtol=1e-4)
    assert thrice["n_samples"].equals(3 * once["n_samples"])
    # The sheet's subjects do as well as the study's.
    stated = samples.assign(subject=subjects_of(copies)["subject"].values)
    again = relate_traits(anonymous(copies), RESULTS, stated).set_index(KEYS).sort_index()
    pd.testing.assert_frame_equal(again, thrice)


@pytest.mark.parametrize(
    ("find", "keys"),
    [(find_regulators, ["family", "gene"]), (find_links, ["splicing", "expression"])],
)
def test_copies_add_none_to_regulators_and_links(find, keys):
    copies = repeated(STUDY, 1, (3,), noise=0)
    once, thrice, unnamed = (
        stats.norm.isf(find(study, RESULTS).set_index(keys).sort_index()["p_value"] / 2)
        for study in (STUDY, copies, anonymous(copies))
    )
    assert thrice == pytest.approx(once, abs=0.02) and unnamed.mean() > 1.02 * once.mean()


@pytest.mark.parametrize("unit", ["subject", "sample"])
def test_null_traits_give_chance_p_values(unit):
    samples, rng = subjects_of(UNEVEN), np.random.default_rng(1)
    owners = pd.factorize(samples["subject"])[0] if unit == "subject" else samples.index
    flips = {f"trait_{n}": rng.choice(["a", "b"], len(samples))[owners] for n in range(80)}
    sheet = samples.drop(columns="subject").assign(**flips)
    assert 0.035 < (relate_traits(UNEVEN, RESULTS, sheet)["p_value"] < 0.05).mean() < 0.065
    if unit == "subject":
        assert (relate_traits(anonymous(UNEVEN), RESULTS, sheet)["p_value"] < 0.05).mean() > 0.15


def test_a_trait_that_varies_within_subjects_has_the_paired_estimate():
    pairs = repeated(STUDY, 1, (2,))
    scores = sample_scores(pairs, find_cores(pairs, RESULTS[SPLICING]), "exons")
    sheet = sample_table(pairs).assign(trait_drug=np.tile(["no", "yes"], len(scores) // 2))
    found = relate_traits(pairs, RESULTS, sheet).query("family == 'S1'").set_index("dataset")
    for name, own in scores.groupby("dataset")["S1"]:
        gains = own.to_numpy()[1::2] - own.to_numpy()[::2]
        assert found.loc[name, ["effect", "standard_error", "n_subjects"]].tolist() == (
            pytest.approx([gains.mean(), stats.sem(gains), len(gains)], abs=1e-4)
        )


@pytest.mark.parametrize("trait", ["size", "survival"])
def test_subjects_in_two_datasets_count_once(trait):
    first = STUDY.datasets[0]
    study = replace(STUDY, datasets=(*STUDY.datasets, first.changed(name="z")))
    own = SAMPLES[SAMPLES["dataset"] == first.name].assign(subject=first.samples)
    table = relate_traits(study, RESULTS, pd.concat([own, own.assign(dataset="z")]))
    rows = table.query("family == 'S1' and trait == @trait").set_index("dataset")
    columns = ["effect", "standard_error", "p_value", "n_subjects", "n_events"]
    assert rows.loc["", columns].tolist() == pytest.approx(
        rows.loc["z", columns].tolist(), 1e-3, nan_ok=True
    )


def test_a_subject_has_one_survival():
    sheet = subjects_of(UNEVEN).assign(trait_os_time=lambda t: t.index + 1, trait_os_event=1)
    traits = match_traits(UNEVEN, as_sheet(sheet))
    kept = traits.table.dropna()
    assert kept.index.equals(sheet.drop_duplicates("subject", keep="last").index)
    assert "differ in the survival `os`" in traits.notes[0]
    assert describe_traits(traits)[0].startswith(f"os: survival, {len(kept)} events")


def test_resamples_keep_a_subject_together_and_single_samples_their_lots():
    def kept(*datasets):
        resampling = Resampling(datasets, 1)
        return np.array([np.concatenate(resampling.kept(n)) for n in range(RESAMPLES)])

    lots = pd.DataFrame(kept(*UNEVEN.datasets).T)
    assert (lots.groupby(subjects_of(UNEVEN)["subject"]).nunique() == 1).all(axis=None)
    assert (lots.sum(axis=1) == RESAMPLES - 3).all()
    plain = STUDY.datasets[0]
    for subjects in ([f"p{s}" for s in plain.samples], ["one line"] * len(plain.samples)):
        assert np.array_equal(kept(plain.changed(subjects=tuple(subjects))), kept(plain))


def test_subjects_are_stored(tmp_path):
    save_study(UNEVEN, tmp_path / "study.npz")
    assert subjects_of(load_study(tmp_path / "study.npz", None)).equals(subjects_of(UNEVEN))


def test_near_copies_are_found_and_conditions_and_time_courses_are_not():
    rng = np.random.default_rng(0)
    people, noise = rng.normal(size=(500, 10)), 0.15 * rng.normal(size=(500, 13))
    assert near_copies(people[:, [*range(10), 2, 2, 7]] + noise) == [[2, 10, 11], [7, 12]]
    assert near_copies(people[:, np.arange(13) % 3] + noise) == []
    times = np.sort(rng.random(40))
    course = np.outer(people[:, 0], np.sin(4 * times)) + np.outer(people[:, 1], times)
    assert near_copies(course + 0.12 * rng.normal(size=course.shape)) == []


def loaded(names, samples=None, copies=()):
    values = np.random.default_rng(0).normal(8, 1, (200, len(names)))
    values[:, copies] = values[:, [0] * len(copies)] + 0.1 * (values[:, copies] - 8)
    frame = pd.DataFrame(values, [f"g{n}" for n in range(200)], names)
    return cospex.load({"a": frame}, samples=samples, scale="log")


def test_near_copies_are_one_subject_unless_the_sheet_says_otherwise(caplog):
    names = [f"s{n}" for n in range(9)]
    assert loaded(names, copies=[3]).study.datasets[0].subjects[:4] == ("a/s0", "", "", "a/s0")
    assert "count as one subject: s0 = s3" in caplog.text
    stated = pd.DataFrame({"sample": names, "subject": names})
    assert loaded(names, stated, [3]).study.datasets[0].subjects == tuple(names)


def test_patient_barcodes_pair_for_every_column():
    patients = [f"TCGA-AB-{n:04d}" for n in range(10)]
    extra = [f"{patients[0]}-06A", f"{patients[9]}-06A", f"{patients[1]}-11A"]
    names = [*extra, *(f"{patient}-01A-11R-A000-07" for patient in patients)]
    sheet = pd.DataFrame(
        {"sample": patients, "trait_x": range(10), "exclude": [None] * 9 + ["yes"]}
    )
    study = loaded(names, sheet)
    (dataset,) = study.study.datasets
    assert dataset.subjects == (patients[0], *patients[:9])
    traits = match_traits(study.study, study.samples)
    assert traits.table["x"].fillna(-1).tolist() == [-1, *range(9)]
    assert "several tumours" in traits.notes[1]
    (dataset,) = loaded(names, sheet.assign(covariate_age=np.arange(10) % 4)).study.datasets
    assert dataset.samples == tuple(names[3:12]) and dataset.fitted_terms == 1


def test_check_shows_how_each_trait_was_read(tmp_path):
    names = [f"s{n}" for n in range(8)]
    (tmp_path / "config").mkdir()
    (tmp_path / "config/config.yaml").write_text("datasets: datasets.tsv\nsamples: samples.tsv\n")
    (tmp_path / "datasets.tsv").write_text("dataset\texpression\tscale\na\ta.csv\tlog\n")
    values = np.random.default_rng(0).normal(8, 1, (50, 8))
    pd.DataFrame(values, [f"g{n}" for n in range(50)], names).to_csv(tmp_path / "a.csv")
    sheet = {
        "sample": names,
        "subject": list("AABCDEFG"),
        "trait_OS.time": [1, 1, *range(2, 8)],
        "trait_OS": [1, 1, 1, 0, 0, 0, 0, 1],
        "trait_arm": ["x"] * 5 + ["y", "y", None],
        "adjust_age": [-999, *range(51, 58)],
    }
    pd.DataFrame(sheet).to_csv(tmp_path / "samples.tsv", sep="\t", index=False)
    output = CliRunner().invoke(check, [str(tmp_path)]).output
    for line in (
        "os: survival, 3 events, times from 1 to 7; 8 samples, 0 missing",
        "arm: categorical, levels x (5), y (2); 7 samples, 1 missing",
        "age, held fixed: numeric, from 51 to 57; 7 samples, 1 missing",
        "The 8 samples are of 7 subjects.",
    ):
        assert line in output
