"""Run lessons and save them with their outputs: `python notebooks/refresh.py [LESSON.py ...]`."""

import sys
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient

FOLDER = Path(__file__).parent
LESSONS = sorted(FOLDER.glob("[0-9]_*.py"))
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def execute(lesson: Path) -> nbformat.NotebookNode:
    """Run a lesson in a new kernel. The result holds no time, version or random cell id."""
    notebook = jupytext.read(lesson, fmt="py:percent")
    NotebookClient(
        notebook, kernel_name="python3", record_timing=False, coalesce_streams=True
    ).execute(cwd=FOLDER)
    notebook.metadata = nbformat.from_dict(METADATA)
    for number, cell in enumerate(notebook.cells):
        cell.id, cell.metadata = f"cell-{number}", nbformat.NotebookNode()
    return notebook


if __name__ == "__main__":
    for lesson in map(Path, sys.argv[1:] or LESSONS):
        nbformat.write(execute(lesson), lesson.with_suffix(".ipynb"))
        print(lesson.with_suffix(".ipynb"))
