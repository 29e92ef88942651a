import pandas as pd
import pytest

from cospex.readers.samples_sheet import as_sheet
from cospex.readers.trait_columns import read_adjustments, read_traits, reading_notes


def read(columns):
    sheet = as_sheet(pd.DataFrame(columns).add_prefix("trait_").assign(sample=lambda t: t.index))
    traits = read_traits(sheet)
    notes = " ".join(reading_notes(sheet, traits, read_adjustments(sheet)))
    return traits.astype(object).where(traits.notna(), None).to_dict("list"), notes


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        (["T2D", "ND", "IGT"], ["T2D", "ND", "IGT"], "`ND` is read as a level"),
        (["3", "ND", "ND"], [3, None, None], ""),
        (["+", "-", "NA"], ["+", "-", None], ""),
        (["a", "-", "b"], ["a", None, "b"], ""),
        (["wt", "null", "het"], ["wt", None, "het"], "`null` is read as missing"),
        ([61, -999, -99], [61, None, None], "-999 is read as missing"),
        ([-1.5, -999, 2], [-1.5, None, 2], "-999 is read as missing"),
        ([-1200, -999, -400], [-1200, -999, -400], ""),
        (["m", "-999", "-999"], ["m", None, None], "-999 is read as missing"),
        ([61, 999, 45], [61, 999, 45], "999 is read as a number"),
        ([610, 999, 45], [610, 999, 45], ""),
    ],
)
def test_levels_gaps_and_codes(cells, values, note):
    found, notes = read({"x": cells})
    assert found == {"x": values} and note in notes and bool(note) == bool(notes)


@pytest.mark.parametrize(
    ("time", "event", "words", "name"),
    [
        ("OS_MONTHS", "OS_STATUS", ["1:DECEASED", "0:LIVING"], "os"),
        ("DFS_MONTHS", "DFS_STATUS", ["Recurred/Progressed", "DiseaseFree"], "dfs"),
        ("DSS_MONTHS", "DSS_STATUS", ["DEAD WITH TUMOR", "ALIVE OR DEAD TUMOR FREE"], "dss"),
        ("Overall Survival (Months)", "Overall Survival Status", [1, 0], "overall_survival"),
        ("PFI.time", "PFI", [1.0, 0.0], "pfi"),
        ("_OS", "_OS_IND", [1, 0], "os"),
        ("os_time_days", "os_event", [1, 0], "os"),
        ("graft_years", "graft_event", ["yes", "no"], "graft"),
    ],
)
def test_survival_in_the_portals_spellings(time, event, words, name):
    found = read({time: [5, 7], event: words})
    assert found == ({f"{name}_time": [5, 7], f"{name}_event": [1, 0]}, "")


def test_other_pairs_stay_apart_and_a_lone_time_is_noted():
    columns = {
        "smoking_years": [5, 0],
        "smoking_status": [1, 0],
        "drug": [1, 0],
        "drug_time": [6, 0],
    }
    assert read(columns) == (columns, "")
    for name in ("os_months", "days_to_death"):
        assert f"`trait_{name}` is not survival" in read({name: [5], "vital_status": ["Dead"]})[1]
