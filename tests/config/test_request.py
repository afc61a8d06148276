"""Experiment files, as people save and type them."""

from pathlib import Path

import pytest
from support import run

import sim
from sim.config.request import request_of
from sim.games.tulpenmania.rules import DATA

FILE = """\
question = "Does a shorter game need a smaller head start? Café, 200k, #1"
game = "pig"
players = 2
games = 200_000
seed = 7
bots = ["hold_at:total=20"]

[rules]
sides = 6

[variants.printed]      # A comment.
[variants.short]
rules = { target = 50 }

[sweep]
head_start = [0, 4, 8]
"""


def read(text=FILE, encoding="utf-8", name="mine.toml", **options):
    Path(name).write_bytes(text.encode(encoding))
    return request_of(name, options)


def test_a_file_says_what_the_options_would():
    options = {
        "games": 200_000,
        "seed": 7,
        "bots": "hold_at:total=20",
        "sweep": {"head_start": "0,4,8"},
    }
    variants = {"printed": {}, "short": {"rules": {"target": 50}}}
    found = read()
    assert (
        found.manifest.identity()
        == request_of("pig", {**options, "variants": variants}).manifest.identity()
    )
    assert found.folder.name.startswith("mine-")
    assert found.manifest.experiment.question.endswith("Café, 200k, #1")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_file_saved_by_notepad_is_the_same_file(encoding, ending):
    assert read(FILE.replace("\n", ending), encoding) == read()


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        *(
            ("200_000", games)
            for games in ("200000", "2e5", '"200k"', "200k", "200K # Many.", "0.2M")
        ),
        ("[0, 4, 8]", '"0..8:4"'),
        ("[0, 4, 8]", "0..8:4"),
        ("head_start", "Head-Start"),
        ('game = "pig"', 'Game = "PIG"'),
        ("[rules]", "[Rules]"),
        ('["hold_at:total=20"]', '"hold_at:total=20"'),
    ],
)
def test_other_spellings_mean_the_same(clean, typed):
    assert read(FILE.replace(clean, typed)) == read()


@pytest.mark.parametrize(
    ("typed", "meant"), [("yes", True), ("On", True), ("True", True), ("no", False)]
)
def test_a_switch_needs_no_quotes(typed, meant, install):
    from toys import Rules, guess_with

    from sim.kernel import ruling

    class Switched(Rules):
        wild: bool = ruling(False, "A switch")

    install(guess_with(rules=Switched))
    assert (
        read(f'game = "guess"\n[rules]\nwild = {typed}').manifest.experiment.rules["wild"] is meant
    )


def test_cells_and_seats_need_no_quotes_and_paths_start_from_the_file():
    Path("here").mkdir()
    Path("here/b.csv").write_text((DATA / "backs.csv").read_text().replace(",8", ",9"))
    text = 'game = "tulpenmania"\nout = "o"\n[rules]\nbacks = "b.csv"\ntulips.gouda.price_1 = 7\n'
    found = read(text + "starting_money@2 = 3\n[sweep]\nvalue.mood = [0.5]", name="here/e.toml")
    rules = found.manifest.experiment.rules
    assert (rules["backs"][3]["cost"], rules["tulips"][1]["price_1"]) == (9, 7)
    assert (rules["starting_money"], found.folder) == ([50, 3, 50, 50], Path("here/o"))
    assert found.manifest.conditions[0].settings == {"value.mood": 0.5}


def test_options_win_over_the_file_and_say_what_they_replace():
    found = read(games=5, rules={"head_start": 3, "target": 70}, sweep={"sides": [4, 5]})
    each = [found.manifest.experiment_in(c) for c in found.manifest.conditions]
    assert [[e.rules[r] for r in ("target", "head_start", "sides")] for e in each] == [
        [70, 3, 4],
        [70, 3, 5],
    ] * 2
    assert (each[0].games, each[0].seed) == (5, 7)
    assert found.overruled == ["its sweep of head_start", 'part of its variant "short"']
    assert read(sweep={"Head-Start": [1]}).manifest.experiment.sweep == {"head_start": [1]}
    assert {c.players for c in read(sweep={"players": [3, 4]}).manifest.conditions} == {3, 4}


@pytest.mark.parametrize(
    ("clean", "typed", "message"),
    [
        ("seed", "sead", 'no key "sead". Did you mean "seed"?'),
        ("[rules]", "[set]", 'Did you mean "rules"?'),
        ('"pig"', '"pgi"', 'Did you mean "pig"?'),
        ('game = "pig"', "", "names no game"),
        ("sides", "side", 'Did you mean "sides"?'),
        ("sides = 6", "sides = 1", "from 2 to 100, not 1"),
        ("sides = 6", "trace = 6", "trace stands under [rules]"),
        ("hold_at:total", "hold_at:totl", 'Did you mean "total"?'),
        ("rules = { target = 50 }", "target = 50", 'no key "target" in the variant "short"'),
        ('"pig"', "pig", 'line 2: cannot read "game = pig" as TOML: Invalid value. Text needs'),
        ('"pig"', "“pig”", "Use straight quotes"),
        ("200_000", "200,000", "without commas"),
        ("200_000", "200.000", "as 200 or as 200000"),
        ("[0, 4, 8]", "[800, 1,200]", 'line 16: "800, 1,200" can be read in two ways'),
        ("seed = 7", "seed = 7\nseed = 8", "line 6"),
        ("seed = 7", "seed = 7\nSeed = 8", "given twice"),
        ("seed = 7", "seed = 2020-01-01", "seed must be a number"),
        ("seed = 7", "seed = " + "[" * 5000, "TOML"),
        ("seed = 7", "#" * 1_000_000, "over the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_in_a_file_names_the_file(clean, typed, message):
    with pytest.raises(sim.InputError) as raised:
        read(FILE.replace(clean, typed))
    assert '"mine.toml"' in str(raised.value) and message in str(raised.value)


def test_a_fault_in_an_option_is_not_blamed_on_the_file():
    with pytest.raises(sim.InputError, match=r"^games must be"):
        read(games=0)


@pytest.mark.parametrize(
    ("name", "message"),
    [("no.toml", "cannot read the experiment"), ("pig-headstart", "pig-head-start")],
)
def test_an_unknown_experiment(name, message):
    with pytest.raises(sim.InputError, match=message):
        run(name)
