"""Bad input to a public function gets one line, before anything is made."""

from pathlib import Path

import pytest

import sim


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
