"""Every Python block and every dagsmith command in the manual runs, in the order written."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from dagsmith.cli.main import main

ROOT = Path(__file__).parents[1]
# A block that names a file, as in ```toml title="known.toml", is saved under that name.
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def exit_code(command):
    try:
        return main(shlex.split(command, comments=True)[1:])
    except SystemExit as ending:
        return ending.code


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for language, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), namespace)
        elif language == "sh":
            for command in re.findall(r"^dagsmith .*", text.replace("\\\n", " "), re.MULTILINE):
                assert exit_code(command) == 0, command
