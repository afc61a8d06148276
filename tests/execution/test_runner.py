import json

from pig_solver import hold_at, win_rates
from support import playtest, run, words

OPTIONS = {"precision": 1.5, "sweep": {"target": [30, 20]}, "players": 3, "trace": 0}


def reach(summary):
    entries = [e for c in summary["conditions"] for e in c["seats"] + c["bots"]]
    entries += [entry["difference"] for entry in entries if "difference" in entry]
    return 100 * max(max(e["high"] - e["win"], e["win"] - e["low"]) for e in entries)


def test_it_stops_soon_after_every_rate_and_difference_is_known_well_enough():
    summary = run(**OPTIONS).summary()
    assert 1.3 < reach(summary) <= 1.5
    assert len({condition["games"] for condition in summary["conditions"]}) == 1


def test_where_it_stops_depends_neither_on_jobs_nor_on_what_is_stored():
    expected = run(**OPTIONS, jobs=1, out="one").summary()["conditions"]
    assert run(**OPTIONS, jobs=3, out="three").summary()["conditions"] == expected
    for out, games in (("fewer", 777), ("more", 60_000)):
        run(**{**OPTIONS, "precision": None}, games=games, out=out)
        assert run(**OPTIONS, out=out).summary()["conditions"] == expected


def test_games_is_the_most_to_play_and_falling_short_is_said():
    results = run(**OPTIONS, games=1234)
    assert results.summary()["conditions"][0]["games"] == 1234
    assert "Not yet as precise as asked" in words(results)
    assert not results.partial


def test_the_fair_head_starts_are_those_of_the_exact_solver():
    results = run(bots="hold_at:total=20", sweep={"head_start": "0..10"}, precision=0.2)
    text = words(results)
    assert "Fair: head_start 4 to 9." in text and "makes the seats fair" in text
    for condition in results.summary()["conditions"]:
        edge = abs(win_rates([hold_at(20)] * 2, **condition["settings"])[0] - 0.5)
        if abs(edge - 0.02) > 0.002:
            assert condition["verdict"] == ("fair" if edge < 0.02 else "tilted")
        else:
            assert condition["settings"] == {"head_start": 3}


def test_the_command_takes_a_precision_and_its_report_gives_the_same_summary(undrawn):
    expected = run(**OPTIONS).summary() | {"out": "run"}
    options = "--precision 1.5 --sweep target=30,20 --players 3 --trace 0 --out run --json"
    assert json.loads(playtest("run", "pig", *options.split()).stdout) == expected
    assert json.loads(playtest("report", "run", "--json").stdout) == expected
