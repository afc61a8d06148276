"""Many games in step. Each is played on, by the one loop, until it waits for Python again.

A `Play` is large, so all the games share one, and keep between steps only what they must.
"""

from typing import Any, NamedTuple

from sim.kernel import hooks
from sim.kernel.chance import Luck, Rng
from sim.kernel.game import GAME_OVER
from sim.kernel.loop import OUTSIDE, WAIT, LineUp, advance, begin, seat_bots
from sim.kernel.records import copy_record
from sim.kernel.rows import Rows, write_result
from sim.kernel.slots import PerSeat

NO_GAME = -1
NEW = -1  # The count of a game that has not begun. One that is over has 0.


class Kept:
    moves_made: int
    luck: Luck
    rngs: PerSeat[Rng]


class Games(NamedTuple):
    """Arrays with a row for each game."""

    numbers: Any
    states: Any
    kept: Any
    minds: Any  # Each seat's knobs, as words.
    moves: Any
    counts: Any
    chosen: Any


def step_games(
    jobs: Any,
    rule_sets: Any,
    line_up: LineUp,
    plays: Any,
    knobs: Any,
    rows: Rows,
    games: Games,
    is_moving: bool,
) -> int:
    """Gives the first row whose chosen move is not legal, and then changes nothing.

    Unless it `is_moving`, it only begins new games, and fills in lists that had too little room.
    """
    job, rules, play = jobs[0], rule_sets[0], plays[0]
    for index in range(len(games.counts) * is_moving):
        if games.counts[index] > 0 and not is_listed(games, index):
            return index
    for index in range(len(games.counts)):
        count = games.counts[index]
        if count == 0 or (count > 0 and not is_moving and games.moves[index, count - 1] != WAIT):
            continue
        job.game = games.numbers[index]
        if count == NEW:
            seat_bots(play, line_up, 0, knobs)
            begin(play, rules, job)
        else:
            take_up(play, rules, knobs, games, index)
        play.given = int(games.chosen[index]) if is_moving else WAIT
        advance(play, rules, job, knobs, rows)
        if play.state.to_move == GAME_OVER or play.moves_made >= rules.max_moves:
            write_result(play, rules, play.state.to_move == GAME_OVER, index, rows)
            play.moves.count = 0
        put_down(play, rules, knobs, games, index)
    return NO_GAME


def is_listed(games: Games, index: int) -> bool:
    found = False
    for place in range(games.counts[index]):
        found |= games.moves[index, place] == games.chosen[index]
    return found


def take_up(play: Any, rules: Any, knobs: Any, games: Games, index: int) -> None:
    kept = games.kept[index]
    copy_record(play.state, games.states[index])
    copy_record(play.luck, kept.luck)
    play.moves_made = int(kept.moves_made)
    for seat in range(rules.players):
        if play.seats[seat].bot != OUTSIDE:
            copy_record(play.seats[seat].rng, kept.rngs[seat])
            recall_knobs(knobs, seat, games.minds[index, seat], play.seats[seat].words)


def put_down(play: Any, rules: Any, knobs: Any, games: Games, index: int) -> None:
    kept, count = games.kept[index], play.moves.count
    copy_record(games.states[index], play.state)
    copy_record(kept.luck, play.luck)
    kept.moves_made = play.moves_made
    for seat in range(rules.players):
        if play.seats[seat].bot != OUTSIDE:
            copy_record(kept.rngs[seat], play.seats[seat].rng)
            keep_knobs(knobs, seat, games.minds[index, seat], play.seats[seat].words)
    for place in range(min(max(count, games.counts[index]), games.moves.shape[1])):
        games.moves[index, place] = play.moves.move[place] if place < count else WAIT
    games.counts[index] = count


def recall_knobs(knobs: Any, seat: int, kept: Any, words: int) -> None:
    for word in range(words):
        knobs[seat, word] = kept[word]


def keep_knobs(knobs: Any, seat: int, kept: Any, words: int) -> None:
    for word in range(words):
        kept[word] = knobs[seat, word]


def redeal_games(rule_sets: Any, states: Any, rngs: Any) -> None:
    for index in range(len(states)):
        if states[index].to_move != GAME_OVER:
            hooks.redeal(states[index], rule_sets[0], states[index].to_move, rngs[0])
