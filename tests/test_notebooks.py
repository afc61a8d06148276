"""The notebooks run, in a real kernel, at a small size."""

import re
from pathlib import Path

import pytest

nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
FOLDER = Path(__file__).parent.parent / "notebooks"


def outputs_of(path):
    book = nbformat.read(path, 4)
    assert not any(cell.get("outputs") for cell in book.cells), "clear the outputs"
    (sized,) = (cell for cell in book.cells if re.search("^GAMES = ", cell.source, re.MULTILINE))
    sized.source = re.sub("GAMES = .*", "GAMES = 200", sized.source)
    nbclient.NotebookClient(book, timeout=900).execute()
    return [output for cell in book.cells for output in cell.get("outputs", ())]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_shows_progress_tables_and_figures(path):
    outputs = outputs_of(path)
    shown = [output.get("data", {}) for output in outputs]
    pages = "".join(own.get("text/html", "") for own in shown)
    assert '<progress value="200" max="200">' in pages or 'value="400" max="400"' in pages
    assert "<table" in pages
    assert "<img" in pages or any("image/png" in own for own in shown)
    assert not [output for output in outputs if output.get("name") == "stderr"]
