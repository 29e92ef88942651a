import numpy as np
import pytest
from profiles.indexed import assert_same, index
from tool_files import written
from tool_files.written import LOSSLESS, ROUNDED, gff3, gtf, sheet

from cospex.config import complete
from cospex.mining.pipeline import mine

pytestmark = pytest.mark.usefixtures("folder")


def cores(study):
    families = mine(study, complete({"datasets": "", "significance": {"shuffles": 0}})).families
    columns = families[["genes", "exons", "datasets"]]
    return [set(",".join(row).split(",")) for row in columns.itertuples(index=False)]


@pytest.fixture(scope="module")
def expected(reference):
    found = cores(reference)
    assert len(found) >= written.DESIGN.modules
    return found


def assert_alike(found, expected):
    assert len(found) == len(expected)
    for core in expected:
        assert max(len(core & other) / len(core | other) for other in found) >= 0.9


@pytest.mark.parametrize("format", LOSSLESS)
def test_a_lossless_format_gives_the_same_study(format, reference):
    assert_same(index(sheet(LOSSLESS[format]), annotation=gtf()).study, reference)


def test_lossless_formats_mixed_give_the_same_families(expected):
    datasets = sheet(written.salmon, written.nf_core, written.gct, written.suppa)
    assert cores(index(datasets, annotation=gtf()).study) == expected


@pytest.mark.parametrize("format", ROUNDED)
def test_a_rounding_format_gives_nearly_the_same_cores(format, reference, expected):
    study = index(sheet(ROUNDED[format]), annotation=gtf()).study
    for found, exact in zip(study.datasets, reference.datasets, strict=True):
        np.testing.assert_allclose(found.expression, exact.expression, atol=0.005)
        np.testing.assert_allclose(found.inclusion, exact.inclusion, atol=0.0005)
    assert_alike(cores(study), expected)


def test_gff3_gives_the_study_of_the_gtf(reference):
    assert_same(index(sheet(written.matrix), annotation=gff3()).study, reference)


@pytest.mark.parametrize("annotated", [True, False])
def test_tools_meet_on_coordinates(annotated, reference, expected):
    first = written.salmon if annotated else written.ready
    datasets = sheet(first, written.suppa, written.rmats, written.vast_tools)
    study = index(datasets, **({"annotation": gtf()} if annotated else {})).study
    assert study.nodes.exons["id"].tolist() == reference.nodes.exons["id"].tolist()
    assert set(study.nodes.exons["presence"]) == {4}
    assert_alike(cores(study), expected)
