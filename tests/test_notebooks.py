"""Every lesson runs in a real kernel, and the notebook beside it shows that same lesson."""

import json
from pathlib import Path

import jupytext
import nbformat
import pytest

from notebooks.refresh import FOLDER, LESSONS, execute

each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)


def saved(lesson: Path) -> nbformat.NotebookNode:
    return nbformat.read(lesson.with_suffix(".ipynb"), as_version=4)


def kinds_of_output(notebook):
    """For each cell, whether it shows text or a picture. Numbers vary with the processor."""
    return [
        [sorted(o.get("data", ())) for o in cell.get("outputs", []) if o.get("name") != "stderr"]
        for cell in notebook.cells
    ]


def test_each_notebook_has_a_source_and_a_link():
    notebooks = sorted(path.name for path in FOLDER.glob("*.ipynb"))
    assert notebooks == [f"{lesson.stem}.ipynb" for lesson in LESSONS]
    assert len(notebooks) == 6
    readme = (FOLDER / "README.md").read_text(encoding="utf-8")
    assert [name for name in notebooks if f"]({name})" not in readme] == []


@each_lesson
def test_the_notebook_has_the_cells_of_its_source(lesson):
    source = jupytext.read(lesson, fmt="py:percent")
    cells = [[(c.cell_type, c.source) for c in each.cells] for each in (saved(lesson), source)]
    assert cells[0] == cells[1], "run `make refresh-notebooks`"


@each_lesson
def test_the_notebook_has_pictures_and_no_noise(lesson):
    outputs = [output for cell in saved(lesson).cells for output in cell.get("outputs", [])]
    assert any(kind.startswith("image/") for output in outputs for kind in output.get("data", ()))
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    assert " at 0x" not in json.dumps(outputs)
    assert lesson.with_suffix(".ipynb").stat().st_size < 300_000


@each_lesson
def test_the_lesson_runs_and_shows_what_the_notebook_shows(lesson):
    """A lesson's own assertions hold it to the library; one that fails raises here."""
    assert kinds_of_output(execute(lesson)) == kinds_of_output(saved(lesson))
