"""The notebooks run, in a real kernel, at a small size."""

import re
from pathlib import Path

import pytest

nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
FOLDER = Path(__file__).parent.parent / "notebooks"
FEW_CARDS = "Card,Cost,Points,Copies\nMill,3,3,6\nForge,3,6,4\n"  # Quicker to price than eight.
SMALL_AND_AFRESH = """
import functools, gc, os, sim.execution.coach, sim.studies.learn
os.chdir({folder!r})
gc.set_threshold(100_000, 20, 20)
for name in "run", "tune", "balance", "learn", "worth":  # Draw a page only where a cell asks.
    setattr(sim, name, functools.partial(getattr(sim, name), report=False))
sim.execution.coach.FIRST_WORK = sim.studies.learn.MINUTE = 10**8
%reset -f
"""
ALSO_SHOWN = {
    "1-first-tour": "Did it get better.*The workbench",
    "4-your-own-game": "Did it get better.*What should each one cost.*The workbench",
}


@pytest.fixture(scope="module")
def kernel():
    """One kernel serves all the notebooks, since a new one spends seconds on imports."""
    from jupyter_client.manager import KernelManager

    manager = KernelManager(client_class="jupyter_client.asynchronous.AsyncKernelClient")
    manager.start_kernel(extra_arguments=["--HistoryManager.enabled=False"])
    yield manager
    manager.shutdown_kernel(now=True)


def outputs_of(path, kernel):
    book = nbformat.read(path, 4)
    assert not any(cell.get("outputs") for cell in book.cells), "clear the outputs"
    (sized,) = (cell for cell in book.cells if re.search("^GAMES = ", cell.source, re.MULTILINE))
    sized.source = re.sub("GAMES = .*", "GAMES = 200", sized.source)
    book.cells.insert(0, nbformat.v4.new_code_cell(SMALL_AND_AFRESH.format(folder=str(Path.cwd()))))
    Path("cards.csv").write_text(FEW_CARDS)
    client = nbclient.NotebookClient(book, km=kernel, timeout=900)
    client.execute()
    client.kc.stop_channels()
    return [output for cell in book.cells for output in cell.get("outputs", ())]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_shows_progress_tables_and_figures(path, kernel):
    outputs = outputs_of(path, kernel)
    shown = [output.get("data", {}) for output in outputs]
    pages = "".join(own.get("text/html", "") for own in shown)
    assert re.search(r'<progress value="(\d+)" max="\1"></progress> [\d,]+ of [\d,]+ games', pages)
    assert "<table" in pages
    assert "<img" in pages or any("image/png" in own for own in shown)
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert re.search(ALSO_SHOWN.get(path.stem, ""), pages, re.DOTALL)
