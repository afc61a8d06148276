"""Good input is read as it was meant. `tests/test_api.py` has the bad input."""

import shlex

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


junk = st.text("hold_attarget019=:,.@-ek \n²٣", max_size=16) | st.text(max_size=8)


@given(st.sampled_from(["games", "seed", "players", "bots", "tolerance", "rules"]), junk, junk)
def test_any_text_is_read_or_refused_in_one_line(option, text, name):
    try:
        experiment(**{option: {name: text} if option == "rules" else text})
    except sim.InputError as error:
        assert len(str(error).splitlines()) == 1
