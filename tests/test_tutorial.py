"""The tutorial's commands, on a copy of the example's finished run."""

import os
import re
import shlex
import shutil
import subprocess
from contextlib import chdir

from studies import COSPEX

from cospex.paths import ROOT

# The shared run is this very command's.
FIRST = "cospex init demo --example\n"


def test_its_commands_run_and_print_what_it_shows(example_study, tmp_path, capsys):
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)
    assert blocks[0][1].startswith(FIRST)
    shutil.copytree(example_study, tmp_path / "demo")
    command = f'cospex() {{ {shlex.join(COSPEX)} "$@"; }}\n'
    environment, printed = os.environ | {"PYTHONPATH": str(ROOT / "lib")}, ""
    with chdir(tmp_path):
        for language, code in blocks:
            if language == "sh":
                script = ["bash", "-ec", command + code.removeprefix(FIRST)]
                done = subprocess.run(script, capture_output=True, text=True, env=environment)
                assert done.returncode == 0, done.stderr[-3000:]
                assert (printed := done.stdout) or "cospex run" in code
            elif language == "python":
                exec(code, {})
            else:
                assert printed == code
    assert re.search(r"size +small +-\d", capsys.readouterr().out)
    assert (tmp_path / "regulator.png").stat().st_size > 0
