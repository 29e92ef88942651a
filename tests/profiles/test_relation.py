from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore

from cospex.config import complete
from cospex.errors import InputError
from cospex.profiles.checks.layer_match import better_pairing, layer_agreement
from cospex.profiles.frames import study_from_frames
from cospex.simulate.modules import Design, simulate

STUDY = simulate(
    Design(genes=600, exons=900, datasets=2, samples=(20, 20, 20), modules=0, decoys=0), 1
).study
HOSTS, UNRELATED = STUDY.nodes.hosts, STUDY.datasets[0]
SHUFFLED = np.random.default_rng(1).permutation(20)
SWAPPED = np.array([0, 1, 7, 3, 4, 5, 6, 2, *range(8, 20)])


def following(order=slice(None)):
    """Events that follow their hosts, up or down."""
    slopes = np.random.default_rng(0).normal(0, 0.07, (len(HOSTS), 1))
    levels = UNRELATED.inclusion + slopes * zscore(UNRELATED.expression, axis=1)[HOSTS]
    return replace(UNRELATED, inclusion=levels.clip(0, 1)[:, order])


def test_only_rightly_paired_layers_are_related():
    assert layer_agreement(following(), HOSTS).p_value == 0.001
    assert layer_agreement(following(SHUFFLED), HOSTS).p_value > 0.05
    assert layer_agreement(UNRELATED, HOSTS).p_value > 0.05
    none = replace(UNRELATED, exons=UNRELATED.exons[:0], inclusion=UNRELATED.inclusion[:0])
    assert np.isnan(layer_agreement(none, HOSTS).p_value)


def test_agreement_is_the_correlation_of_the_sample_similarities():
    dataset = following()
    dataset = replace(dataset, inclusion=np.nan_to_num(dataset.inclusion, nan=0.5))
    similarities = []
    for values in (dataset.expression, dataset.inclusion):
        scores = zscore(pd.DataFrame(values).rank(axis=1).to_numpy(), axis=1)
        lengths = np.linalg.norm(scores, axis=0)
        similarities.append(
            (scores.T @ scores / np.outer(lengths, lengths))[np.triu_indices(20, 1)]
        )
    expected = np.corrcoef(similarities)[0, 1]
    assert layer_agreement(dataset, HOSTS).agreement == pytest.approx(expected)


@pytest.mark.parametrize("order", [SHUFFLED, SWAPPED])
def test_the_true_pairing_is_recovered(order):
    found = better_pairing(following(order).inclusion, UNRELATED.expression, HOSTS)
    assert order[found].tolist() == list(range(20))


def test_sound_layers_keep_their_pairing():
    assert better_pairing(following().inclusion, UNRELATED.expression, HOSTS) is None
    # Reordering the samples can make a large module's exons follow its genes.
    design = Design(1000, 1000, 6, modules=2, sizes=(250, 300), recurrences=(6,), decoys=0)
    study = simulate(design, 1).study
    for dataset in study.datasets:
        assert better_pairing(dataset.inclusion, dataset.expression, study.nodes.hosts) is None


def test_swapped_columns_stop_the_study():
    frames = [
        {"a": pd.DataFrame(values).add_prefix("s")}
        for values in (UNRELATED.expression, following(SWAPPED).inclusion)
    ]
    with pytest.raises(InputError, match=r"inclusion\['a'\].*\(`s7` fits `s2`, `s2` fits `s7`\)"):
        study_from_frames(*frames, dict(enumerate(HOSTS)), complete({"datasets": ""}))
