import os
import shutil
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from sim.workbench.bench import Bench
from sim.workbench.server import Server

PATIENCE = 300_000  # Milliseconds. A first compile on a busy machine is slow.


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.xdist_group("workbench"))


@pytest.fixture
def fair():
    """A designer's own copy of a game with a card table."""
    for name in ("fair.py", "fair.csv"):
        shutil.copy(Path(__file__).with_name(name), name)
    return "fair.py"


@pytest.fixture
def bench_of():
    with ExitStack() as held:
        yield lambda game, **options: held.enter_context(
            closing(Bench(game, {"jobs": 1} | options))
        )


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, chromium_sandbox=os.geteuid() != 0)


@pytest.fixture
def open_page(browser, caplog):
    """Opens a game's workbench. No error may be logged, and no request may go elsewhere."""
    errors, requests = [], []

    def opened(game, **options):
        server = held.enter_context(closing(Server(Bench(game, {"jobs": 1} | options))))
        page = held.enter_context(browser.new_context()).new_page()
        page.set_default_timeout(PATIENCE)
        page.on("console", lambda said: said.type == "error" and errors.append(said.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(server.address)
        page.server = server
        return page

    with ExitStack() as held:
        yield opened
    assert errors == []
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelname == "ERROR"] == []
    assert all(url.startswith(("http://localhost:", "data:", "blob:")) for url in requests)
