import re
import time

from cospex.runtime import progress


def test_only_long_work_tells_its_progress_in_whole_lines(capsys, monkeypatch):
    assert list(progress.progress("abc", "Short")) == list("abc")
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "SECONDS_BETWEEN", 0.001)
    for _ in progress.progress(iter("abc"), "Long", 3):
        time.sleep(0.01)
    assert re.fullmatch(r"(Long: \d of 3, about \d\d:\d\d left\n){3}", capsys.readouterr().err)
