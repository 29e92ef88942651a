"""What reading leaves out, and why a search must find nothing, reach the terminal."""

import numpy as np
import pandas as pd
from studies import run


def test_a_run_names_a_dropped_column_and_a_lone_dataset(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).lognormal(5, 1, (40, 8))).add_prefix("s")
    table = table.add_prefix("g", axis=0)
    table.assign(median=table.median(axis=1)).to_csv(tmp_path / "a.csv")
    (tmp_path / "config").mkdir()
    (tmp_path / "config/config.yaml").write_text("datasets: sheet.csv\n")
    (tmp_path / "sheet.csv").write_text("dataset,expression\na,a.csv\n")
    printed = run(tmp_path, "families", cores=1)
    assert "not taken as samples: median" in printed and "only one dataset" in printed
