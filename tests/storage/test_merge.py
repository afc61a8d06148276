import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_same_rows, playtest, run

import sim
from sim.config.request import Shard
from sim.storage import chunks
from sim.storage.locks import lock_run
from sim.storage.store import Store

RUN = {"games": 1001, "trace": 400, "sweep": {"sides": [6, 8]}}


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(chunks, "FEWEST_MOVES", 12_000)


def shards(*numbers, of=4, **options):
    return [run(shard=f"{n}/{of}", out=f"s{n}", **RUN | options).out for n in numbers]


@given(st.integers(1, 50), st.integers(0, 10**12))
def test_shards_share_out_the_games_evenly_and_once(count, more):
    parts = [Shard(number, count).share_of(count + more) for number in range(count)]
    assert [0, *(part.stop for part in parts)] == [*(part.start for part in parts), count + more]
    assert max(map(len, parts)) - min(map(len, parts)) <= 1


def test_merged_shards_are_the_whole_run_and_a_repeated_one_counts_once():
    whole, folders = run(out="whole", **RUN), shards(0, 1, 2, 3)
    merged = sim.merge(*folders, "s1", shutil.copytree("s2", "again"), out="all", report=False)
    assert_same_rows("whole", "all")
    assert merged.summary() == whole.summary() | {"out": "all"}


def test_shards_that_overlap_in_part_count_each_game_once():
    shards(0, of=3)
    run(shard="0/2", out="half", **RUN | {"games": 700})
    sim.merge("half", "s0", *shards(1, 2, 3), out="all", report=False)
    assert_same_rows(run(out="whole", **RUN).out, "all")


def test_missing_shards_are_named_wherever_the_result_is_shown_until_they_come():
    shards(0, 2, 3)
    max(Path("s3/seats").glob("c*")).unlink()
    Path("s1").mkdir()
    done = playtest("merge", "s0", "s1", "s2", "s3", "--out", "all", "--json")
    assert (json.loads(done.stdout)["partial"], json.loads(done.stdout)["missing_shards"]) == (
        True,
        [1, 3],
    )
    with pytest.warns(UserWarning, match="partial"):
        partial = sim.load("all")
    (note,) = (path for path in partial.export("files") if path.name == "PARTIAL.txt")
    texts = repr(partial), partial._repr_html_(), Path("all/report.html").read_text("utf-8")
    for text in (*texts, note.read_text("utf-8")):
        assert "shards 1 and 3 of 4" in " ".join(text.split())
    assert "partial" in partial.plot.win_rates().get_suptitle()

    assert not sim.merge(shards(1, 3), out="all", report=False).partial
    assert_same_rows(run(out="whole", **RUN).out, "all")


def test_a_shards_own_summary_is_partial():
    own = run(shard=(3, 4), **RUN).summary()
    assert (own["partial"], own["missing_shards"]) == (True, [0, 1, 2])
    assert own["conditions"][0]["games"] == 251


def test_a_shard_of_another_experiment_is_refused_and_nothing_is_written():
    with pytest.raises(sim.InputError, match=r'"s1" is not of the same .* seed \(2 there, 1 here'):
        sim.merge(shards(0) + shards(1, seed=2), out="all")
    assert not Path("all").exists()


def test_different_shards_may_write_to_one_folder_at_once_and_no_others():
    store = Store.open(run(shard="0/4", out="all", **RUN).out)
    with lock_run(store.folder, store.manifest, Shard(1, 4).share_of(1001)):
        for number in (2, 3):
            run(shard=f"{number}/4", out="all", **RUN)
        for shard in ("1/4", "0/2", None):
            with pytest.raises(sim.InputError, match="another run is writing"):
                run(shard=shard, out="all", **RUN)
    run(shard="1/4", out="all", **RUN)
    assert not sim.merge("all", out="all", report=False).partial
    assert_same_rows(run(out="whole", **RUN).out, "all")


def test_another_experiment_is_refused_even_before_the_first_has_stored_a_game():
    manifest = Store.open(shards(0)[0]).manifest
    with lock_run(Path("all"), manifest, range(9)), pytest.raises(sim.InputError, match="another"):
        run(shard="1/4", out="all", seed=2, **RUN)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shard": "4/4"}, "from 0 to 3"),
        ({"shard": "1"}, "like I/N"),
        ({"shard": "0/20", "games": 10}, "from 1 to 10"),
        ({"shard": "0/2", "precision": 1}, "cannot take a precision"),
    ],
)
def test_a_shard_that_makes_no_sense_is_refused(options, message):
    with pytest.raises(sim.InputError, match=message):
        run(**options)
