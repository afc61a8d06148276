import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["PLAYTEST_CACHE"] = str(Path(__file__).parent.parent / ".build_cache")
settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--retell", action="store_true", help="write the playthroughs again")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
