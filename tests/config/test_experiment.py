"""Good input is read as it was meant. Bad input gets one line, before anything is made."""

import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.config.command_line import repeat_command
from sim.config.conditions import listed_values
from sim.config.experiment import experiment_of, rules_of
from sim.config.request import request_of
from sim.plugins.registry import find_game


def experiment(game="pig", **options):
    return experiment_of(find_game(game), **options)


@pytest.mark.parametrize("typed", ["1000000", "1_000_000", "1e6", "1M", "1m", " 1000k", 1e6, 10**6])
def test_a_million_can_be_typed_in_many_ways(typed):
    assert experiment(games=typed).games == 1_000_000


def test_a_large_seed_is_kept_exactly():
    assert experiment(seed=str(2**63 - 1)).seed == 2**63 - 1


def test_names_are_forgiving_about_case_and_dashes():
    found = experiment("TulpenMania", bots="Value:MOOD=0.5", rules={"Tokens-Leave": "At-Week-End"})
    assert (found.bots[0].name, found.bots[0].knobs["mood"]) == ("value", 0.5)
    assert found.rules["tokens_leave"] == "at_week_end"


def test_the_defaults():
    found = experiment("tulpenmania")
    assert (found.games, found.players, found.tolerance, found.trace) == (100_000, 4, 2, 10_000)
    assert found.labels == ["default", "chaser", "rentier", "value"]
    assert experiment().players == 2


def test_a_label_is_the_text_as_typed_unless_one_is_given():
    assert experiment(bots=["hold_at:total=9", "Ann=hold_at:total=9"]).labels == [
        "hold_at:total=9",
        "Ann",
    ]


def test_a_cell_or_a_seat_wins_over_the_whole_rule_in_any_order():
    rules = {"starting_money@2": 7, "starting_money": 30, "tulips.semper-augustus.PRICE_1": 20}
    record = rules_of(find_game("tulpenmania"), experiment("tulpenmania", rules=rules))[0]
    assert record.starting_money[:4].tolist() == [30, 7, 30, 30]
    assert record.tulips[7].price.tolist() == [20, 12, 9, 6]


def folder(**options):
    return request_of("pig", options).folder


def test_the_folder_follows_what_decides_the_rows_and_nothing_else():
    assert folder() == folder(
        games=5, precision=1, question="?", tolerance=1, rules={"target": "100"}
    )
    others = [
        {"seed": 2},
        {"players": 3},
        {"rules": {"target": 50}},
        {"bots": "random"},
        {"trace": 1},
        {"sweep": {"target": [100, 50]}},
        {"sweep": {"target": [100, 60]}},
    ]
    assert len({folder(), *(folder(**options) for options in others)}) == 8


@pytest.mark.parametrize(
    "typed", ["50,100,200", "1,200", "300,200,100", "100,50,75", "5,100,50", "800, 1, 200"]
)
def test_a_list_stays_a_list_and_its_command_repeats_it(typed):
    manifest = request_of("pig", {"sweep": {"target": typed}}).manifest
    assert manifest.experiment.sweep["target"] == [int(part) for part in typed.split(",")]
    assert f"target={typed}" in shlex.split(repeat_command(manifest))


def test_a_fraction_of_three_places_is_read_where_a_fraction_belongs():
    assert experiment(tolerance="1.500", games="1.500k").tolerance == 1.5
    assert listed_values("rate", "0.875..1.125:0.125") == [0.875, 1, 1.125]


def tulips(**rules):
    return {"game": "tulpenmania", "rules": rules}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": "pgi"}, 'no game or experiment "pgi". Did you mean "pig"?'),
        ({"game": "chess"}, "pig, quacks"),
        ({"rules": {"taget": 1}}, 'no rule "taget" in pig. Did you mean "target"?'),
        ({"rules": {"target": 0}}, "target must be from 1 to 10,000, not 0"),
        ({"rules": {"target": 2.5}}, "target must be a whole number"),
        ({"rules": {"target": True}}, "target must be a number"),
        ({"rules": {"target": "nan"}}, "target must be a number"),
        ({"rules": {"target": 5, "Target": 6}}, "given twice"),
        ({"rules": {"head_start": 100}}, "head_start must be less than target"),
        ({"rules": {"players": 3}}, "use the option --players"),
        ({"rules": {"target@1": 5}}, "takes no @SEAT"),
        ({"rules": {"target.a.b": 5}}, "target is not a table"),
        ({"games": 0}, "games must be from 1 to"),
        ({"games": "1e999"}, "games must be from 1 to"),
        ({"games": "1,000"}, "without commas"),
        ({"games": "100.000"}, "as 100 or as 100000"),
        ({"games": "1.000.000"}, "without thousands marks"),
        ({"rules": {"target": "1.500"}}, "as 1.5 or as 1500"),
        ({"sweep": {"target": "500,1.000"}}, "as 1 or as 1000"),
        ({"sweep": {"target": "1..2.000"}}, "as 2 or as 2000"),
        (
            {"sweep": {"target": "800,1,200"}},
            '"800,1200" if commas mark thousands, or else "800, 1,',
        ),
        ({"sweep": {"target": "800, 1,200, 1,500"}}, '"800,1200,1500"'),
        ({"sweep": {"target": "1,200,1,500"}}, '"1200,1500"'),
        ({"sweep": {"target": "1,000"}}, "leave them out of a number"),
        ({"games": "a\nb"}, r'not "a\nb"'),
        ({"players": 7}, "players in pig must be from 2 to 6"),
        ({"seed": -1}, "seed must be from 0"),
        ({"tolerance": -1}, "tolerance must be from 0"),
        ({"trace": -1}, "trace must be from 0"),
        ({"jobs": 0}, "jobs must be from 1"),
        ({"out": ""}, "not the name of a folder"),
        ({"seating": "order"}, 'Did you mean "orders"?'),
        ({"bots": "hold"}, 'no bot "hold" for pig. Did you mean "hold_at"?'),
        ({"bots": "chaser"}, 'no bot "chaser" for pig'),
        ({"bots": "hold_at:totl=3"}, 'Did you mean "total"?'),
        ({"bots": "hold_at:20"}, "must look like knob=value"),
        ({"bots": "hold_at:total=0"}, "hold_at's total must be from 1"),
        ({"bots": "hold_at:total=1,total=2"}, "given twice"),
        ({"bots": "random:total=1"}, "Choose from: never"),
        ({"bots": {"hold_at": {"total": 5}}}, "bots must be a list"),
        ({"bots": {"hold_at", "random"}}, "bots must be a list"),
        ({"rules": "target=50"}, "rules must be a dict"),
        ({"out": 5}, "not the name of a folder"),
        ({"bots": "=random"}, "a bot must look like"),
        ({"bots": ["a=random", "a=default"]}, 'two different bots have the label "a"'),
        ({"bots": [f"b{n}=random" for n in range(30)], "players": 6}, "Use fewer bots"),
        (tulips(history="last"), 'Did you mean "last_ten"?'),
        (tulips(**{"starting_money@5": 1}), "must be from 1 to 4"),
        (tulips(starting_money=[1, 2]), "one for each of the 4 seats"),
        (tulips(**{"tulips.Guda.r": 1}), 'Did you mean "Gouda"?'),
        (tulips(**{"tulips.Gouda": 1}), "write tulips.ROW.COLUMN"),
        (tulips(**{"futures.F1.black": 5}), "must be from 0 to 4"),
        (tulips(**{"dice.black.r": 3}), "has 7 sides"),
        (tulips(starting_cards=12), "more than the 48 that are dealt"),
        (tulips(**{f"tulips.Gouda.copies_{n}k": 48 for n in (1, 2)}), "no more than 128"),
        (tulips(tulips="nowhere.csv"), 'cannot read the table "nowhere.csv"'),
        (tulips(tulips=3), "tulips is a table"),
    ],
)
def test_bad_input_is_named_before_anything_is_compiled_or_written(options, message, monkeypatch):
    monkeypatch.delattr("sim.engine.match.Match.compile")
    with pytest.raises(sim.InputError) as raised:
        sim.run(**{"game": "pig", **options})
    assert message in str(raised.value)
    assert "\n" not in str(raised.value)
    assert not list(Path().iterdir())


junk = st.text("hold_attarget019=:,.@-ek \n²٣", max_size=16) | st.text(max_size=8)


@given(st.sampled_from(["games", "seed", "players", "bots", "tolerance", "rules"]), junk, junk)
def test_any_text_is_read_or_refused_in_one_line(option, text, name):
    try:
        experiment(**{option: {name: text} if option == "rules" else text})
    except sim.InputError as error:
        assert len(str(error).splitlines()) == 1
