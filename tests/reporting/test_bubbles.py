"""What a report says of a game with several goods, whose bubbles are known by arithmetic."""

from dataclasses import replace

import pytest
from support import near, run, told
from toys import GUESS

from sim.kernel import GAME_OVER, BaseRules, BaseState, below, printed, quote

pytestmark = pytest.mark.xdist_group("coins")
GAMES, GOODS, NOTE = 4000, 3, "Only coins move these prices."


class Rules(BaseRules):
    jackpot: float = printed(1.0, "What seat 1 scores in one game of 256, in place of 1", 1, 1e30)
    windfall: float = printed(0.0, "What seat 2 scores in each round of a bubble", 0, 10)


class State(BaseState):
    coins: int  # A bit for each good, set if it is dear all game, and eight for the jackpot.


def setup(state, rules, luck):
    state.coins = below(luck.table, 256 << GOODS)


def play_move(state, rules, move, luck):
    if state.round == 3:
        state.to_move = GAME_OVER
    else:
        state.round += 1


def score(state, rules, scores):
    if state.to_move == GAME_OVER:
        scores.points[0] = rules.jackpot if state.coins >> GOODS == 0 else 1.0
        scores.points[1] = 2 * rules.windfall * (state.coins % (1 << GOODS) > 0)


def watch(state, rules, move, trace):
    for good in range(GOODS):
        quote(trace, good, 10 + 10 * (state.coins >> good & 1), 10)


COINS = replace(
    GUESS,
    name="coins",
    rules=Rules,
    state=State,
    setup=setup,
    play_move=play_move,
    score=score,
    redeal=None,
    check=None,
    tell_move=None,
    tell_state=None,
    watch=watch,
    goods=lambda rules: ["tin", "tea", "tar"],
    market_note=NOTE,
)


@pytest.fixture
def coins(install, monkeypatch):
    """One build is quicker than all these runs as Python."""
    monkeypatch.setattr("sim.execution.worker.is_brief", lambda *_: False)
    install(COINS)
    return lambda **options: run("coins", players=2, bots="random", games=GAMES, **options)


def test_games_with_any_bubble_are_told_apart_from_markets_with_one(coins):
    """Each of three goods has a bubble half the time, so seven games in eight have one."""
    results = coins()
    bubbles = results.bubbles()
    any_good, each = bubbles.groupby("game")["bubble"].max().mean(), bubbles["bubble"].mean()
    assert near(any_good, 7 / 8, GAMES) and near(each, 1 / 2, GOODS * GAMES)
    said = told(results).partition("When do prices bubble? ")[2]
    assert said.startswith(f"In {any_good:.1%} (")
    assert "at least one of the 3 goods has a bubble" in said
    assert f"is a market, and {each:.1%} (" in said and NOTE in said


def test_the_page_draws_each_good_and_counts_markets(coins):
    page = coins(sweep={"jackpot": [1, 2]}).report().read_text("utf-8")
    for shown in ("How often each good has a bubble", "Markets with a bubble", "mean market"):
        assert shown in page
    assert "Games with a bubble" not in page


def test_only_what_a_bubble_adds_is_called_its_gain(coins):
    """Seat 1 gains on seat 2 in every game. A windfall of 4 a round is 2 above the table's mean."""
    assert "No seat clearly gains more in a bubble round" in told(coins())
    results = coins(rules={"windfall": 4})
    assert "seat 2 +2.00 ± 0.00 and seat 1 -2.00 ± 0.00" in told(results)
    assert "bubble rounds against other rounds" in results.report().read_text("utf-8")


def test_gains_are_withheld_when_a_few_games_swamp_the_rest(coins):
    swamped = told(coins(rules={"jackpot": 1e20, "windfall": 4}))
    assert "swamp all the rest" in swamped and "Gains on the table's mean" not in swamped
