"""Every Python block and every dagsmith command in the manual runs, in the order written."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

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


def test_the_notebook_runs_and_draws(tmp_path):
    shutil.copy(ROOT / "examples/asia.csv", tmp_path)
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [each.get("data", {}) for cell in notebook.cells for each in cell.get("outputs", ())]
    assert sum("image/svg+xml" in each for each in outputs) == 4


def test_the_reference_is_up_to_date():
    maker = runpy.run_path(ROOT / "docs/make_reference.py")
    assert maker["PAGE"].read_text() == maker["spell_page"](), "run docs/make_reference.py"


def test_links_lead_to_a_file_and_a_heading():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^#)]*)#?([^)]*)\)", page.read_text()):
            text = (page.parent / name if name else page).read_text(errors="ignore").lower()
            headings = re.findall(r"^#+ (.*)", re.sub(r"[`,?]", "", text), re.MULTILINE)
            assert anchor in ("", *(each.replace(" ", "-") for each in headings)), (page, anchor)
