"""Networks are made of a dataset's own rows, and laid on whatever nodes the study keeps."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from jobs import prepare

from cospex.config import complete
from cospex.errors import InputError
from cospex.kinds import KINDS, SPLICING
from cospex.networks.build import build_networks, build_stack, layer_names, stacks_of
from cospex.networks.store import stored_networks
from cospex.paths import DEFAULT_PATHS, STUDY_FILE
from cospex.profiles.frames import study_from_frames
from cospex.profiles.study import Study, load_study


def frames(name):
    """Genes 40 to 49 host nothing, `a0` to `a9` mirror `e0` to `e9`, and one event is private."""
    rng = np.random.default_rng(list(name.encode()))
    samples = [f"s{n}" for n in range(12)]
    genes = pd.DataFrame(rng.normal(size=(50, 12)), [f"g{n}" for n in range(50)], samples)
    events = pd.DataFrame(rng.random((61, 12)), [*(f"e{n}" for n in range(60)), name], samples)
    mirrors = (1 - events[:10]).rename(index=lambda event: event.replace("e", "a"))
    # In one dataset a mirror is missing, so the study keeps the later name of that pair.
    return genes.round(4), pd.concat([events, mirrors.iloc[int(name == "z") :]]).round(4)


HOSTS = {f"{kind}{n}": f"g{n % 40}" for kind in "ae" for n in range(60)} | dict.fromkeys(
    "xyz", "g1"
)


def in_memory(config):
    expression, inclusion = ({name: frames(name)[side] for name in "xyz"} for side in (0, 1))
    return study_from_frames(expression, inclusion, HOSTS, config)


def on_disk(folder, config, names="xyz"):
    for name in names:
        for table, ending in zip(frames(name), "ge", strict=True):
            table.to_csv(f"{name}.{ending}", index_label="id")
    rows = "".join(f"{name},{name}.g,{name}.e,log\n" for name in names)
    (folder / "sheet.csv").write_text(f"dataset,expression,inclusion,scale\n{rows}")
    pd.Series(HOSTS, name="gene").to_csv("hosts.csv", index_label="exon")
    prepare(config)
    return load_study(STUDY_FILE, None)


def configured(**network):
    return complete({"datasets": "sheet.csv", "exons": "hosts.csv", "network": network})


@pytest.mark.parametrize("inclusion", ["raw", "adjusted"])
def test_stored_stacks_equal_those_in_memory_and_have_the_parts_weights(
    tmp_path, monkeypatch, inclusion
):
    monkeypatch.chdir(tmp_path)
    config = configured(inclusion=inclusion)
    study, whole = on_disk(tmp_path, config), in_memory(config)
    sources = (
        stored_networks(tmp_path, DEFAULT_PATHS, study),
        build_networks(whole, config["network"]),
    )
    assert len(study.nodes.exons) == 60
    for kind in KINDS.values():
        part = whole.part(kind)
        bare = Study(part.nodes, tuple(map(replace, part.datasets)))
        stacks = (stacks_of(networks, whole.nodes, kind) for networks in sources)
        for layer, stored, built in zip(layer_names(part.nodes), *stacks, strict=True):
            everyone = np.arange(stored.n_nodes)
            plain = build_stack(bare, layer, config["network"])
            np.testing.assert_array_equal(stored.weights(everyone), built.weights(everyone))
            np.testing.assert_allclose(stored.weights(everyone), plain.weights(everyone), atol=1e-6)
            np.testing.assert_array_equal(stored.dimensions, built.dimensions)
            np.testing.assert_array_equal(stored.neighbour_edges(0), built.neighbour_edges(0))


def test_no_neighbour_is_lost_to_a_twin():
    study = in_memory(configured())
    (stack,) = stacks_of(build_networks(study, configured()["network"]), study.nodes, SPLICING)
    ids = study.nodes.exons["id"]
    assert {"e0", "a1"} <= set(ids)
    heads, tails = stack.neighbour_edges(0)
    # Only the private event takes a place of some.
    assert np.bincount(heads).min() >= 29 and len(set(zip(heads, tails, strict=True))) == len(heads)
    assert set(tails) == set(ids.index)


def test_a_store_of_other_profiles_is_not_used(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = configured()
    on_disk(tmp_path, config)
    earlier = (tmp_path / STUDY_FILE).read_bytes()
    (frames("x")[1] / 2).to_csv("x.e", index_label="id")
    prepare(config, networks=False)
    assert stored_networks(tmp_path, DEFAULT_PATHS, load_study(STUDY_FILE, None)) is None
    (tmp_path / STUDY_FILE).write_bytes(earlier)
    with pytest.raises(InputError, match=r"x\.npz is missing, damaged or of another run"):
        load_study(STUDY_FILE)
