"""mcts, and the kinds of move that a bot is forbidden."""

import threading
from dataclasses import replace

import numpy as np
import orchard
import pig_solver
import pytest
import toys
from support import near, play, player, rules_for, run, same_rows, words

import sim
from sim.engine.match import Match, Stopped
from sim.games.pig import GAME as PIG
from sim.kernel import GAME_OVER, below, offer

with_the_orchard = pytest.mark.xdist_group("orchard")


def wins_of_first_bot(game, bots, games, **options):
    return run(game, bots=bots, games=games, trace=0, **options).win_rates(by="bot").iloc[0]


def test_where_peeking_would_win_the_search_does_no_better_than_chance():
    peeking = play(toys.GUESS, [toys.peeker], 10, rules={"turns": 20})
    assert (peeking.seats["score"] == 20).all()
    searching = play(toys.GUESS, ["mcts"], 200, rules={"turns": 20}, checked=True)
    assert near(searching.seats["score"].mean() / 20, 0.5, 200 * 20)


@with_the_orchard
def test_the_search_cannot_see_the_coming_dice(install):
    install(*orchard.PARTS)
    rows = play(orchard.BARE, ["mcts"] * 2, 500, rules={"is_blind": True})
    error = np.sqrt(12 * 35 / 12 / 1000)  # Twelve dice make a score.
    assert abs(rows.seats["score"].mean() - 42) < 4 * error


@with_the_orchard
@pytest.mark.parametrize("rules", [{}, {"needed": 48}])
@pytest.mark.parametrize("rollout", ["random", "lefty"])
def test_the_search_finds_the_fuller_basket_alone_or_for_a_team(install, rules, rollout):
    """Best play makes 47.8 apples, and either rollout bot 42."""
    install(*orchard.PARTS)
    searcher = player(orchard.ORCHARD, "mcts", rollout=rollout)
    points = play(orchard.ORCHARD, [searcher] * 2, 300, rules=rules).seats["score"].mean()
    assert points / (2 if rules else 1) > 45.5


def list_takes(state, rules, moves):
    for count in range(1, min(3, rules.turns - state.turns) + 1):
        offer(moves, count << 8)


def take(state, rules, move, luck):
    state.turns += move >> 8
    state.right[state.to_move] = state.turns == rules.turns
    state.to_move = GAME_OVER if state.turns == rules.turns else 1 - state.to_move


def test_the_tree_looks_further_ahead_than_rollouts_do():
    """Whoever takes the last match wins. From 14, that needs four right moves running."""
    game = toys.guess_with(list_moves=list_takes, play_move=take)
    searchers = [player(game, "mcts", simulations=20_000)] * 2
    assert play(game, searchers, 20, rules={"turns": 14}).seats["win"][:, 0].all()


def test_the_search_does_as_well_as_a_good_rollout_bot_and_far_better_than_a_bad_one():
    assert wins_of_first_bot("pig", ["mcts", "default"], 600)["win"] > 0.5 - 3 * 0.5 / 600**0.5
    assert wins_of_first_bot("pig", ["mcts:rollout=random", "random"], 200)["low"] > 0.9


def test_a_searchs_games_depend_on_nothing_played_before():
    bots = [player(PIG, "mcts", rollout="random", simulations=30), "hold_at"]
    together, alone = play(PIG, bots, 6), play(PIG, bots, 1, first=5)
    assert together.seats[5].tobytes() == alone.seats[0].tobytes()


def test_a_long_search_can_be_stopped():
    searchers = [player(PIG, "mcts", simulations=10**6)]
    match = Match(PIG, rules_for(PIG, 2, {"target": 10_000}), searchers)
    threading.Timer(0.2, match.halt).start()
    with pytest.raises(Stopped):
        match.play(1, 0, [[0, 0]])


def test_a_fault_in_an_imagined_game_names_its_line():
    def play_move(state, rules, move, luck):
        if state.turns == 2:
            raise ValueError("too far")
        state.turns += 1

    with pytest.raises(sim.PlayError, match=r"(?s)test_mcts.py, line \d+: too far.*seed 1, "):
        play(replace(toys.GUESS, play_move=play_move), ["mcts"])


def test_a_bot_that_may_never_hold_rolls_until_it_must():
    exact = pig_solver.win_rates([pig_solver.hold_at(100), pig_solver.hold_at(20)])[0]
    for bot, games in (("default:never=hold", 20_000), ("mcts:never=HOLD", 2000)):
        rates = wins_of_first_bot("pig", [bot, "hold_at"], games, seating="fixed")
        assert near(rates["win"], exact, games)


def test_a_ban_that_would_leave_no_move_is_lifted():
    banned = player(PIG, "hold_at", never="roll + hold")
    assert same_rows(play(PIG, [banned] * 2, 50), play(PIG, ["hold_at"] * 2, 50))


@with_the_orchard
def test_a_forbidden_pick_becomes_a_random_move_and_is_counted(install):
    install(*orchard.PARTS)
    sweep = {"lefty.never": "nothing,left"}
    results = run("orchard", bots="lefty", rules={"may_nap": True}, sweep=sweep, games=2000)
    by_ban = results.seats.groupby("lefty.never", observed=True)[["overruled", "score"]].mean()
    assert by_ban["overruled"].tolist() == [0, 6]
    assert by_ban["score"].tolist() == pytest.approx([42, 21 + 21 / 2], abs=0.4)
    assert "forbidden 24,000 times" in words(results)
    assert "overruled" not in run("orchard", bots="lefty", games=10).seats


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        ("default:never=rol", 'no kind of move "rol" in pig. Did you mean "roll"'),
        ("mcts:rollout=mcts", "is itself a search"),
        ("mcts:rollout=hold", 'Did you mean "hold_at"'),
    ],
)
def test_a_bad_knob_is_refused(bot, message):
    with pytest.raises(sim.InputError, match=message):
        run(bots=bot)


@sim.kernel.bot()
def asked_at_random(state, rules, moves, knobs, rng):
    return moves.move[below(rng, moves.count)]


def test_the_loops_for_random_play_give_the_games_of_a_bot_that_is_asked():
    rules = {"target": 30}
    quick, asked = (play(PIG, [bot] * 3, 50, rules=rules) for bot in ("random", asked_at_random))
    assert same_rows(quick, asked)
    search = player(PIG, "mcts", simulations=20, rollout="random")
    asking = search._replace(rollout=player(PIG, asked_at_random))
    assert same_rows(*(play(PIG, [bot] * 2, 20, rules=rules) for bot in (search, asking)))
