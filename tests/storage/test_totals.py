"""Kept tallies give the figures that the rows give, whatever has happened to the folder."""

import os
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from support import run

import sim
from sim.analysis.usual_tallies import usual_tally
from sim.config.request import request_of
from sim.storage import chunks, tally_files, totals
from sim.storage.chunks import Chunk
from sim.storage.drafts import ChunkFiles
from sim.storage.locks import lock_run
from sim.storage.store import Store
from sim.storage.totals import Span

PLAIN = {"games": 1200, "trace": 10, "bots": "hold_at", "jobs": 1}
SWEEP = {**PLAIN, "bots": ["hold_at", "random"], "sweep": {"sides": [6, 8]}, "ask": "ending"}


@pytest.fixture(autouse=True)
def small_spans(monkeypatch):
    monkeypatch.setattr(totals, "FEWEST_KEPT", 100)
    monkeypatch.setattr(totals, "SHORTEST_SPAN", 500)
    monkeypatch.setattr(chunks, "wanted_size", lambda *_: 400)


@pytest.fixture
def rows_read(monkeypatch):
    """Notes the untraced chunks whose rows are read."""
    read, real = set(), Store.read

    def noting(store, table, chunk, *others):
        if chunk and chunk.first >= store.manifest.experiment.trace:
            read.add(chunk)
        return real(store, table, chunk, *others)

    monkeypatch.setattr(Store, "read", noting)
    return read


def figures(out, **part):
    return sim.load(out, **part).summary()["conditions"]


def from_rows(out, **part):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(totals, "FEWEST_KEPT", 10**9)
        return figures(out, **part)


def tallies_in(out):
    return sorted(Path(out, ".tallies").glob("*/*"))


def test_a_run_and_its_report_read_no_untraced_rows_again(rows_read, monkeypatch):
    monkeypatch.setattr("sim.reporting.html.write_page", lambda document, _: document())
    run(out="plain", **PLAIN).summary()
    assert not rows_read
    run(out="sweep", **SWEEP)
    rows_read.clear()
    sim.report("sweep")
    summary = figures("sweep")
    assert not rows_read
    assert summary == from_rows("sweep")


def test_every_topic_comes_back_as_it_was_tallied():
    summary = run("tulpenmania", games=60, trace=60)._comparison.first
    tallies = usual_tally(summary.manifest)(summary.sample.first_part)
    again = tally_files.unpacked(tally_files.packed(tallies))
    assert list(again) == list(tallies)
    for name, rows in tallies.items():
        pd.testing.assert_frame_equal(again[name], rows, check_exact=True)


def test_a_run_that_grows_or_is_read_in_part_gives_the_figures_of_its_rows(rows_read):
    run(out="run", **PLAIN | {"games": 50})
    run(out="run", **PLAIN | {"games": 700})
    rows_read.clear()
    whole = run(out="run", **PLAIN).summary()["conditions"]
    assert not rows_read
    assert whole == from_rows("run")
    kept = tallies_in("run")
    for games in (750, range(300, 1200)):
        assert figures("run", games=games) == from_rows("run", games=games)
    assert tallies_in("run") == kept


def test_shards_keep_their_tallies_through_a_merge(rows_read):
    options = PLAIN | {"sweep": {"sides": [6, 8]}}
    folders = [run(shard=f"{n}/2", out=f"s{n}", **options).out for n in range(2)]
    rows_read.clear()
    merged = sim.merge(folders, out="all", report=False).summary()["conditions"]
    assert not rows_read
    assert merged == from_rows("all")


def test_a_run_that_is_killed_before_it_adds_up_keeps_each_chunks_tally(rows_read, monkeypatch):
    with monkeypatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr(Span, "added_up", lambda _: sys.exit())
        run(out="run", **PLAIN)
    assert len(tallies_in("run")) == 4
    summary = figures("run")
    assert (rows_read, len(tallies_in("run"))) == (set(), 2)
    assert summary == from_rows("run")


def change_a_byte(path, at=-20):
    data = bytearray(path.read_bytes())
    data[at] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    "harm",
    [
        lambda first, last: last.unlink(),
        lambda first, last: last.write_bytes(last.read_bytes()[:-9]),
        lambda first, last: last.write_bytes(b"7\n"),
        lambda first, last: change_a_byte(last),
        lambda first, last: change_a_byte(last, 5),  # In the digest of the code.
        lambda first, last: shutil.copy(first, last),
        lambda first, last: shutil.copy(
            tallies_in(run(out="other", seed=2, **PLAIN).out)[-1], last
        ),
    ],
)
def test_a_tally_that_is_not_right_is_made_again_from_its_rows(harm, rows_read):
    expected = run(out="run", **PLAIN).summary()["conditions"]
    harm(*tallies_in("run"))
    for chunks_read in ({Chunk(0, 810, 1200)}, set()):
        rows_read.clear()
        assert (figures("run"), rows_read) == (expected, chunks_read)


def test_a_copy_keeps_its_tallies_and_a_changed_file_is_noticed(rows_read):
    expected = run(out="run", **PLAIN).summary()["conditions"]
    shutil.copytree("run", "copy", copy_function=shutil.copyfile)
    assert (figures("copy"), rows_read) == (expected, set())

    seats = sorted(Path("copy/seats").glob("c*"))[-1]
    shutil.copyfile(run(out="other", seed=2, **PLAIN).out / "seats" / seats.name, seats)
    assert figures("copy") == from_rows("copy") != expected
    change_a_byte(seats, seats.stat().st_size // 4)
    os.utime(seats, ns=(0, 0))  # The clock may not have ticked since it was last written.
    with pytest.raises(sim.InputError, match="damaged"):
        figures("copy")


def test_a_lost_chunk_is_left_out_until_it_is_played_again():
    expected = run(out="run", **PLAIN).summary()["conditions"]
    sorted(Path("run/seats").glob("c*"))[1].unlink()
    with pytest.warns(UserWarning, match="partial"):
        assert figures("run") == from_rows("run") != expected
    assert run(out="run", **PLAIN).summary()["conditions"] == expected


def test_a_run_of_format_1_gains_tallies_if_its_folder_allows(monkeypatch):
    monkeypatch.setattr(totals, "FEWEST_KEPT", 1)
    shutil.copytree(Path(__file__).parent / "format-1", "run")
    Path("run/.tallies").touch()
    assert figures("run") == from_rows("run")
    Path("run/.tallies").unlink()
    assert figures("run") == figures("run") == from_rows("run")
    assert tallies_in("run")


def test_a_worker_can_store_nothing_once_its_run_has_ended_or_been_taken_over():
    manifest, late = request_of("pig", {}).manifest, ChunkFiles(Chunk(0, 0, 9), {"games": b""})
    with lock_run(Path("run"), manifest, range(10)) as claim:
        drafts = claim.drafts
    with pytest.raises(FileNotFoundError):
        drafts.store(late)

    drafts.folder.mkdir()  # As kill -9 leaves it.
    with lock_run(Path("run"), manifest, range(10, 20)):
        assert drafts.folder.exists()
    with lock_run(Path("run"), manifest, range(5, 20)), pytest.raises(FileNotFoundError):
        drafts.store(late)
    assert not list(Path("run").rglob("*.parquet"))
