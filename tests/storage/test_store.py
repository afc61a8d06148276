import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
from support import assert_same_rows, run

import sim
from sim.plugins import registry
from sim.plugins.registry import installed_games
from sim.storage import chunks
from sim.storage.locks import lock_run
from sim.storage.store import Store

TABLES = {
    "games": ["condition", "game", "rounds", "moves", "finished", "ending"],
    "seats": ["condition", "game", "seat", "bot", "score", "rank", "win"],
    "rounds": ["condition", "game", "round", "seat", "score"],
    "market": ["condition", "game", "round", "good", "price", "value", "traded"],
    "items": ["condition", "game", "seat", "item", "offered", "taken"],
}
SMALL = {"games": 3000, "trace": 700}


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(chunks, "FEWEST_MOVES", 30_000)


def files(folder):
    return {path: path.stat().st_mtime_ns for path in Path(folder).glob("*/*")}


@pytest.mark.parametrize("trace", [0, 10])
@pytest.mark.parametrize("game", ["pig", "tulpenmania"])
def test_pandas_opens_all_five_tables_with_their_columns(game, trace):
    results = run(game, games=50, trace=trace, players=3)
    for table, columns in TABLES.items():
        stored = pd.read_parquet(results.out / table)
        assert list(stored)[: len(columns)] == columns
        assert stored["game"].dtype == "int64"
        pd.testing.assert_frame_equal(stored, getattr(results, table))
    assert results.games["game"].tolist() == list(range(50))
    assert results.seats["seat"].tolist() == [1, 2, 3] * 50
    assert set(results.rounds["game"]) == set(range(trace))


@pytest.mark.parametrize("game", ["pig", "tulpenmania"])
def test_the_rows_are_identical_for_any_jobs(game):
    one, three = (run(game, out=str(jobs), jobs=jobs, **SMALL) for jobs in (1, 3))
    assert len(list(Path("3/games").iterdir())) > 5
    assert_same_rows("1", "3")
    assert one.summary()["conditions"] == three.summary()["conditions"]


def test_the_manifest_has_every_default_and_table_filled_in():
    manifest = json.loads((run("tulpenmania", games=1).out / "manifest.json").read_text("utf-8"))
    assert manifest["format"] == 1
    assert manifest["experiment"]["rules"]["tulips"][7]["price_2"] == 12
    assert manifest["experiment"]["rules"]["history"] == "pile"
    assert {"numba", "python", "playtest-sim"} <= set(manifest["versions"])


def test_the_same_run_again_plays_nothing():
    before = files(run(**SMALL).out)
    assert files(run(**SMALL).out) == before


def test_more_games_extend_a_run():
    run(out="grown", games=333, trace=700)
    grown, whole = run(out="grown", **SMALL), run(out="whole", **SMALL)
    assert_same_rows("grown", "whole")
    assert grown.summary()["conditions"] == whole.summary()["conditions"]


def test_fewer_games_summarise_the_first_and_lose_none():
    before = run(out="big", **SMALL).summary()
    few, fresh = (run(out=out, games=450, trace=700, tolerance=20) for out in ("big", "fresh"))
    assert few.summary()["conditions"] == fresh.summary()["conditions"]
    assert sim.load("big").summary() == before


def test_results_outlive_a_change_of_folder(monkeypatch):
    results = run(games=10)
    monkeypatch.chdir("results")
    assert len(results.seats) == 20


def test_a_run_stored_in_format_1_opens_whole():
    """Every release must pass this. The folder's files are never written again."""
    stored = Path(__file__).parent / "format-1"
    results = sim.load(shutil.copytree(stored, "run"))
    for table in TABLES:
        pd.testing.assert_frame_equal(getattr(results, table), pd.read_parquet(stored / table))
    assert (len(results.games), len(results.seats), len(results.items)) == (8, 32, 64)
    assert not results.partial
    assert "TulpenMania: 8 games" in results.report().read_text("utf-8")


def test_a_shard_stored_in_format_1_with_row_groups_opens_whole():
    """As above."""
    stored = Path(__file__).parent / "format-1-shard"
    with pytest.warns(UserWarning, match="partial"):
        results = sim.load(shutil.copytree(stored, "run"))
    for table in TABLES:
        rows = getattr(results, table).drop(columns="sides")
        pd.testing.assert_frame_equal(rows, pd.read_parquet(stored / table))
    assert (len(results.seats), len(results.market), len(results.items)) == (80, 0, 0)
    assert len(results.rounds) == 2 * results.games.query("game < 2")["rounds"].sum()
    assert results.games["game"].tolist() == [*range(20), *range(20)]
    assert results.summary()["missing_shards"] == [1]


def cut_short(path):
    path.write_bytes(path.read_bytes()[:200])


@pytest.mark.parametrize("damage", [Path.unlink, cut_short])
@pytest.mark.parametrize("table", ["games", "seats", "rounds"])
def test_a_lost_chunk_is_noticed_and_played_again(table, damage):
    run(out="whole", **SMALL)
    shutil.copytree("whole", "hurt")
    damage(sorted(Path("hurt", table).iterdir())[1])
    with pytest.warns(UserWarning, match="partial"):
        hurt = sim.load("hurt")
    assert hurt.summary()["partial"]
    assert "Partial: only" in repr(hurt)
    assert "Partial: only" in hurt.report().read_text("utf-8")
    assert not run(out="hurt", **SMALL).partial
    assert_same_rows("whole", "hurt")


def test_a_changed_byte_is_noticed():
    path = sorted((run(out="run", **SMALL).out / "seats").iterdir())[0]
    data = bytearray(path.read_bytes())
    data[len(data) // 4] ^= 255
    path.write_bytes(data)
    with pytest.raises(sim.InputError, match="damaged"):
        sim.load("run").summary()


@pytest.mark.parametrize(
    ("options", "difference"),
    [({"seed": 2}, r"seed \(1 there, 2 here\)"), ({"rules": {"sides": 8}}, "rule sides")],
)
def test_a_folder_with_another_experiment_is_refused(options, difference):
    before = files(run(out="run", games=10).out)
    with pytest.raises(sim.InputError, match=difference):
        run(out="run", games=10, **options)
    assert files("run") == before


def test_a_folder_with_results_of_other_code_is_refused(monkeypatch):
    run(out="run", games=10)
    monkeypatch.setattr("sim.games.pig.end_turn", lambda state, rules: None)
    with pytest.raises(sim.InputError, match="differs in code"):
        run(out="run", games=10)


def test_an_edit_to_derive_is_other_code_too(monkeypatch):
    run(out="run", games=10)
    edited = replace(installed_games()["pig"], derive=lambda rules: setattr(rules, "sides", 8))
    monkeypatch.setattr(registry, "installed_games", lambda *_: {"pig": edited})
    with pytest.raises(sim.InputError, match="differs in code"):
        run(out="run", games=10)


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json"])
def test_someones_own_files_are_left_alone(name):
    Path(name).write_text("{}")
    for out in (".", name, f"{name}/below"):
        with pytest.raises(sim.InputError):
            run(out=out, games=10)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(name, "{}")]


def test_a_second_run_in_one_folder_is_refused():
    store = Store.open(run(out="run", games=10).out)
    with lock_run(store.folder, store.manifest), pytest.raises(sim.InputError, match="another run"):
        run(out="run", games=20)


def test_a_chunk_of_many_pieces_reads_like_many_chunks(monkeypatch):
    small = run(out="small", sweep={"sides": [6, 8]}, **SMALL)
    monkeypatch.setattr(chunks, "FEWEST_MOVES", 1e9)
    monkeypatch.setattr(chunks, "MOST_SEAT_ROWS", 900)
    large = run(out="large", sweep={"sides": [6, 8]}, **SMALL)
    assert pq.read_metadata(max(Path("large/seats").glob("c*"))).num_row_groups == 6
    assert_same_rows("small", "large")
    assert small.summary()["conditions"] == large.summary()["conditions"]
    assert (
        sim.load("large", games=range(1000, 2001)).games["game"].tolist()
        == [*range(1000, 2001)] * 2
    )


def test_a_table_too_large_for_memory_says_how_to_read_a_part(monkeypatch):
    results = run(out="run", **SMALL)
    monkeypatch.setattr("sim.results.memory", lambda: 100_000)
    with pytest.raises(sim.InputError, match=r"sim.load\('run', games=100\).seats"):
        _ = results.seats
    assert len(sim.load("run", games=100).seats) == 200
    assert len(results.win_rates()) == 2


def test_stored_results_open_without_the_games_code(monkeypatch):
    out = run("tulpenmania", games=40).out
    monkeypatch.setattr(registry, "installed_modules", lambda *_: [])
    assert "Semper Augustus" in sim.report(out).read_text("utf-8")


def test_a_newer_format_is_refused():
    path = run(games=1).out / "manifest.json"
    path.write_text(json.dumps({"format": 99}))
    with pytest.raises(sim.InputError, match="newer playtest-sim"):
        sim.load(path.parent)
