import pytest
import yaml

from cospex.config import complete
from cospex.enrichment.plan import make_plan
from cospex.errors import InputError
from cospex.paths import ROOT


def plan(references, has_exons=True, **settings):
    config = complete({"datasets": "sheet", "references": references, "enrichment": settings})
    return make_plan(config["references"], config["enrichment"], has_exons)


@pytest.fixture
def template():
    lines = (ROOT / "config/template/references.yaml").read_text().splitlines()
    block = "\n".join(line[2:] for line in lines[lines.index("# references:") :])
    return yaml.safe_load(block)["references"]


def test_the_template_allows_every_analysis(template):
    planned = plan(template)
    assert len(planned.analyses) == 7 and not planned.skipped
    assert len(planned.downloads) == len(planned.inputs) == 9


def test_an_analysis_without_its_needs_is_skipped_with_the_reason(template):
    assert set(plan(template, has_exons=False).skipped) == {"splicing_motifs", "interactions"}
    del template["genome"]
    planned = plan(template)
    assert list(planned.analyses) == ["go", "corum", "tf_targets"]
    assert all("references.genome" in reason for reason in planned.skipped.values())
    assert len(planned.downloads) == 5


def test_a_setting_changes_only_the_analyses_that_use_it(template):
    before, after = plan(template).analyses, plan(template, intron_flank=50).analyses
    changed = [name for name in before if before[name] != after[name]]
    assert changed == ["splicing_motifs", "words"]


def test_a_gene_set_cannot_take_another_results_file():
    with pytest.raises(InputError, match="`summary`"):
        plan({"gene_sets": {"summary": "a.gmt"}})
    assert not {"go", "../go"} & plan({"gene_sets": {"GO": "a", "../go": "b"}}).analyses.keys()
