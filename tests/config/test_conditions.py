"""Sweeps and variants become the conditions that were meant, or are refused in one line."""

import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.config.request import request_of
from sim.games.tulpenmania.rules import DATA


def conditions(game="pig", **options):
    manifest = request_of(game, options).manifest
    return [(c.settings, manifest.experiment_in(c)) for c in manifest.conditions]


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("10,20, 30,", [10, 20, 30]),
        ("10..13", [10, 11, 12, 13]),
        ("10 .. 20:4", [10, 14, 18]),
        ("1k..3k:1e3", [1000, 2000, 3000]),
        ("100, 10..12", [100, 10, 11, 12]),
        ([100, "10..11"], [100, 10, 11]),
        (range(5, 7), [5, 6]),
        (50, [50]),
    ],
)
def test_values_as_people_type_them(typed, values):
    assert [own.rules["target"] for _, own in conditions(sweep={"Target": typed})] == values


def test_a_range_of_fractions_reaches_its_end_exactly():
    found = conditions(bots="default", sweep={"default.pace": "0..0.3:0.1"})
    assert [settings["default.pace"] for settings, _ in found] == [0, 0.1, 0.2, 0.3]


def test_the_last_sweep_changes_fastest_and_variants_slowest():
    variants = {"usual": {}, "odd": {"Rules": {"sides": 8}, "players": 3, "bots": ["random"]}}
    found = conditions(
        variants=variants, rules={"sides": 4}, sweep={"target": [50, 60], "head-start": [0, 1]}
    )
    assert [tuple(settings.values()) for settings, _ in found] == [
        (variant, target, head_start)
        for variant in variants
        for target in (50, 60)
        for head_start in (0, 1)
    ]
    assert list(found[0][0]) == ["variant", "target", "head_start"]
    usual, odd = found[1][1], found[6][1]
    assert (usual.rules["sides"], usual.rules["head_start"], usual.players) == (4, 1, 2)
    assert (odd.rules["sides"], odd.rules["target"], odd.players, odd.labels) == (
        8,
        60,
        3,
        ["random"],
    )
    assert (usual.seating, odd.seating) == ("default_and_mixes", "orders")


def test_a_cell_a_seat_and_the_players_can_be_swept():
    sweep = {"players": [2, 3], "STARTING-MONEY@2": [50, 60], "tulips.gouda.Price_1": [5, 9]}
    found = conditions("tulpenmania", sweep=sweep)
    settings, last = found[-1]
    assert settings == {"players": 3, "starting_money@2": 60, "tulips.Gouda.price_1": 9}
    assert (last.rules["starting_money"], last.rules["tulips"][1]["price_1"]) == ([50, 60, 50], 9)
    assert found[0][1].rules == conditions("tulpenmania", players=2)[0][1].rules


def test_one_seats_value_outlasts_a_sweep_of_the_whole_rule():
    found = conditions(
        "tulpenmania", rules={"starting_money@4": 9}, sweep={"starting_money": [1, 2]}
    )
    assert [own.rules["starting_money"] for _, own in found] == [[1, 1, 1, 9], [2, 2, 2, 9]]


def test_whole_tables_can_be_swept():
    Path("dear.csv").write_text((DATA / "backs.csv").read_text().replace(",8", ",9"))
    found = conditions("tulpenmania", sweep={"backs": f"{DATA / 'backs.csv'},./dear.csv"})
    assert [own.rules["backs"][3]["cost"] for _, own in found] == [8, 9]


@pytest.mark.parametrize(
    ("bot", "name", "label", "setting"),
    [
        ("default:pace=0.5,sprint=1", "default.pace", "default:sprint=1", "default.pace"),
        ("default:pace=0.5", "default:pace=0.5.pace", "default", "default.pace"),
        ("me=default:sprint=1", "ME.Pace", "me", "me.pace"),
        ("me=default", "default.pace", "me", "default.pace"),
    ],
)
def test_a_knob_is_swept_by_label_or_name_and_leaves_the_label(bot, name, label, setting):
    found = conditions(bots=[bot, "rival=hold_at"], sweep={name: [0.1, 0.2]})
    assert [own.labels for _, own in found] == [[label, "rival"]] * 2
    assert [(s[setting], own.bots[0].knobs["pace"]) for s, own in found] == [(0.1, 0.1), (0.2, 0.2)]


def test_a_label_wins_over_another_bots_name():
    ((_, own),) = conditions(bots=["rival=hold_at", "hold_at"], sweep={"hold_at.total": [7]})
    assert [bot.knobs["total"] for bot in own.bots] == [20, 7]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sweep": {"taget": [1]}}, 'Did you mean "target"?'),
        ({"sweep": {"player": [2]}}, 'Did you mean "players"?'),
        ({"sweep": {"total": [2]}}, "Sweep it as hold_at.total"),
        ({"sweep": {"hold.total": [2]}}, 'Did you mean "hold_at"?'),
        ({"sweep": {"hold_at.totl": [2]}}, 'Did you mean "total"?'),
        ({"sweep": {"target": "0..5"}}, "target must be from 1 to 10,000, not 0"),
        ({"sweep": {"players": "2..9"}}, "from 2 to 6, not 7"),
        ({"sweep": {"target": "9..5"}}, "from low to high"),
        ({"sweep": {"target": "5..9:0"}}, "step above 0"),
        ({"sweep": {"target": "5..x"}}, "must be a number"),
        ({"sweep": {"target": "5...9"}}, "from low to high"),
        ({"sweep": {"target": "500,1,000"}}, "leave them out of a number"),
        ({"sweep": {"default.pace": "0..0.5"}}, "needs a step"),
        ({"sweep": {"target": []}}, "has no values"),
        ({"sweep": {"target": {1, 2}}}, "in order"),
        ({"sweep": {"target": [5], "Target": [6]}}, "given twice"),
        ({"sweep": "target=1..5"}, "sweep must be a dict"),
        ({"sweep": {"target": "1..1e12"}}, "limit of 10,000 conditions"),
        ({"sweep": {"target": range(1, 10**12)}}, "limit of 10,000 conditions"),
        ({"sweep": {"target": "1..200", "sides": "2..100"}}, "19,800 conditions"),
        ({"sweep": {"target": [5, 6]}, "games": 1e12}, "limit of 1,000,000,000,000 games"),
        ({"sweep": {"head_start": [0, 100]}}, '"head_start=100": head_start must be less than'),
        ({"sweep": {"target": [5]}, "rules": {"TARGET": 6}}, "both set and swept"),
        ({"sweep": {"players": [2]}, "players": 3}, "both set and swept"),
        ({"sweep": {"hold_at.total": [5]}, "bots": ["a=hold_at", "b=hold_at"]}, "2 bots are"),
        (
            {"sweep": {"hold_at:total=9.total": [5]}, "bots": ["hold_at:total=9", "hold_at"]},
            "label",
        ),
        (
            {"variants": {"a": {"rule": {}}}},
            'no key "rule" in the variant "a". Did you mean "rules"',
        ),
        ({"variants": {"a": {"rules": {"side": 3}}}}, 'variant "a": no rule "side"'),
        ({"variants": {"a": 5}}, 'the variant "a" must be a dict'),
        ({"variants": {"a\x1b": {}}}, "short name on one line"),
        ({"precision": 0}, "precision must be from 0.001 to 100"),
        ({"question": 5}, "question must be text"),
    ],
)
def test_bad_input_is_named_before_anything_is_made(options, message):
    tracemalloc.start()
    with pytest.raises(sim.InputError) as raised:
        sim.run("pig", **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert message in str(raised.value)
    assert peak < 20e6 and not list(Path().iterdir())


junk = st.text("0123.,:-ek @", max_size=9)


@given(
    st.sampled_from(["sides", "players", "default.pace"]) | st.text("sidetarg.@_", max_size=9), junk
)
def test_any_sweep_is_read_or_refused_in_one_line(name, values):
    try:
        conditions(sweep={name: values, "max_moves": [1]})
    except sim.InputError as error:
        assert len(str(error).splitlines()) == 1
