"""The play loop. `sim.jit.link` binds it to a game, compiled or not."""

from functools import cache
from typing import Annotated, Any, NamedTuple

import numpy as np

from sim.engine import referee
from sim.engine.handicap import (
    ANYTHING,
    MAX_KINDS,
    NO_ITEM,
    NOT_NUDGED,
    Handicap,
    Items,
    Probe,
    first_marked,
    narrow_to_owed,
    note_taken,
    strike,
)
from sim.engine.rows import Rows, count_items, count_kinds, write_items, write_result, write_round
from sim.jit import hooks
from sim.kernel.chance import (
    BOT_STREAMS,
    REFEREE_STREAM,
    SEAT_STREAMS,
    TABLE_STREAM,
    Luck,
    Rng,
    below,
    keyed,
    start,
    uniform,
)
from sim.kernel.game import GAME_OVER, Game, kept_apart
from sim.kernel.moves import Moves, is_offered
from sim.kernel.scoring import Scores
from sim.kernel.trace import Trace
from sim.records.operations import clear, copy_record, digest, new
from sim.records.slots import PerSeat, widened
from sim.stats.copies import copy_for

OUTSIDE = -1  # The address of a seat that Python plays.
WAIT = -1  # Its move, until Python has given one.
NO_MOVE = "the game is not over, but there is no legal move"
ILLEGAL = "a bot chose a move that is not legal"


class Job:
    seed: int
    first: int
    traced: bool
    is_refereed: bool
    repeats: int  # So many games in a row have the same deal, and differ only in the bots' luck.
    goods: int
    items: Items
    game: int  # The game in play, so that a fault can be played again uncompiled.
    round_rows: int
    market_rows: int
    leaves_trail: bool
    trail: np.uint64  # A hash of every move and position, by which two builds are compared.


def new_job(seed: int, first: int = 0, repeats: int = 1) -> Any:
    job = new(Job)
    job["seed"], job["first"], job["game"], job["repeats"] = seed, first, first, repeats
    return job


class Seat:
    bot: int  # An address.
    words: int  # Of its knobs.
    rng: Rng
    overruled: int
    displaced: int
    is_witness: bool  # Its bot is told of every move.
    handicap: Handicap


class Play:
    """All of one game in progress. `play_record` adds the game's `state`, and a `spare` one."""

    moves_made: int
    round: int  # That of the move being made.
    given: int  # The move of a seat that Python plays.
    luck: Luck
    seats: PerSeat[Seat]
    moves: Moves
    struck: Moves
    is_random: bool  # Every seat's bot is `random`, with no handicap.
    has_witness: bool
    notice: Moves
    choices: int
    last_offered: Annotated[list[int], MAX_KINDS]  # In which of those choices.
    scores: Scores
    trace: Trace
    probe: Probe
    nudge_rng: Rng
    is_refereed: bool  # The rest is the referee's.
    real_moves: Moves
    spare_moves: Moves
    spare_rng: Rng
    referee_rng: Rng


def play_record(game: Game) -> type:
    return play_record_for(game.state, game.players[1])


@cache
def play_record_for(state: type, seats: int) -> type:
    more = {"state": state, "spare": state}
    return widened(type("Play", (Play,), {"__annotations__": more}), seats)


class LineUp(NamedTuple):
    """The bots, and which of them sits where in each game. Knobs travel as rows of words."""

    addresses: Any = None
    knobs: Any = None
    words: Any = None
    handicaps: Any = None
    has_copies: Any = None  # The first word of such a bot's knobs says which copy plays.
    are_witnesses: Any = None
    are_random: Any = None
    seating: Any = None  # The Python build needs only this.


def play_games(
    jobs: Any, rule_sets: Any, line_up: LineUp, plays: Any, knobs: Any, rows: Rows, stop: Any
) -> None:
    """Play one game for each row of the seating, unless another thread raises the `stop` flag."""
    job, rules, play = jobs[0], rule_sets[0], plays[0]
    for index in range(len(line_up.seating)):
        if stop[0]:
            return
        play_game(play, rules, job, line_up, index, knobs, rows)
        write_game(play, rules, job, index, rows)


def play_game(
    play: Any, rules: Any, job: Job, line_up: LineUp, index: int, knobs: Any, rows: Rows
) -> None:
    job.game, play.is_refereed = job.first + index, job.is_refereed
    seat_bots(play, line_up, index, knobs, job.game)
    begin(play, rules, job)
    if play.is_random and not (job.traced or job.is_refereed):
        advance_at_random(play, rules)
    else:
        advance(play, rules, job, knobs, rows)


def write_game(play: Any, rules: Any, job: Job, index: int, rows: Rows) -> None:
    if job.traced:
        write_round(play, rules, job, play.state.round, rows.rounds, rows.market)
        write_items(play, index, rows)
    write_result(play, rules, play.state.to_move == GAME_OVER, index, rows)


def forget_game(job: Job, rows: Rows) -> None:
    """Erase all that the game in play has written. Its entries must be the first of `rows`."""
    job.first, job.trail = job.game, np.uint64(0)
    columns = rows.game_columns, rows.seat_columns
    for table in (rows.games, rows.seats, rows.items, rows.kinds, *columns):
        table[:1] = 0
    if job.round_rows <= len(rows.rounds):  # Or else all is to be played again, with more room.
        job.round_rows = int(np.searchsorted(rows.rounds["game"][: job.round_rows], job.game))
        job.market_rows = int(np.searchsorted(rows.market["game"][: job.market_rows], job.game))


def seat_bots(play: Any, line_up: LineUp, index: int, knobs: Any, game: int) -> None:
    """Seat one game's bots. Each gets a fresh copy of its knobs, so no memory outlives a game."""
    play.is_random, play.has_witness = True, False
    for seat in range(line_up.seating.shape[1]):
        bot = line_up.seating[index, seat]
        place = play.seats[seat]
        place.bot, place.words, place.overruled = line_up.addresses[bot], line_up.words[bot], 0
        place.displaced = NOT_NUDGED
        place.is_witness = line_up.are_witnesses[bot]
        play.is_random &= line_up.are_random[bot]
        play.has_witness |= place.is_witness
        if place.handicap.is_set or line_up.handicaps[bot].is_set:
            copy_record(place.handicap, line_up.handicaps[bot])
        for word in range(place.words):
            knobs[seat, word] = line_up.knobs[bot, word]
        if line_up.has_copies[bot]:
            knobs[seat, 0] = copy_for(game)


def begin(play: Any, rules: Any, job: Job) -> None:
    key = keyed(np.uint64(job.seed), job.game)
    deal = key if job.repeats == 1 else keyed(np.uint64(job.seed), job.game // job.repeats)
    start(play.luck.table, keyed(deal, TABLE_STREAM))
    start(play.referee_rng, keyed(key, REFEREE_STREAM))
    for seat in range(rules.players):
        start(play.luck.seat[seat], keyed(deal, SEAT_STREAMS + seat))
        start(play.seats[seat].rng, keyed(key, BOT_STREAMS + seat))
    clear(play.state)
    play.state.round, play.moves_made = 1, 0
    hooks.setup(play.state, rules, play.luck)
    if play.is_refereed:
        referee.inspect(play, rules)


def advance(play: Any, rules: Any, job: Job, knobs: Any, rows: Rows) -> None:
    """Play on until the game ends, reaches `max_moves` or waits for Python.

    Nobody is asked for a forced move.
    """
    state, moves, made, most = play.state, play.moves, play.moves_made, rules.max_moves
    is_watched = job.traced or play.has_witness or play.is_refereed
    while state.to_move != GAME_OVER and made < most:
        moves.count = 0
        hooks.list_moves(state, rules, moves)
        if moves.count > 1:
            move = choose(play, rules, knobs)
            if move == WAIT:
                return
        elif moves.count == 1:
            move = moves.move[0]
        else:
            raise ValueError(NO_MOVE)
        if is_watched:
            before_move(play, rules, job, knobs, rows.kinds, move)
        hooks.play_move(state, rules, move, play.luck)
        play.moves_made = made = made + 1
        if is_watched:
            after_move(play, rules, job, rows.rounds, rows.market, move)


@kept_apart
def advance_at_random(play: Any, rules: Any) -> None:
    """Play the game that `advance` would. With no bot to call, the state can stay in registers."""
    state, moves = play.state, play.moves
    while state.to_move != GAME_OVER and play.moves_made < rules.max_moves:
        moves.count = 0
        hooks.list_moves(state, rules, moves)
        if moves.count == 0:
            raise ValueError(NO_MOVE)
        pick = below(play.seats[state.to_move].rng, moves.count) if moves.count > 1 else 0
        hooks.play_move(state, rules, moves.move[pick], play.luck)
        play.moves_made += 1


@kept_apart
def before_move(play: Any, rules: Any, job: Job, knobs: Any, kinds: Any, move: int) -> None:
    play.round = play.state.round
    if job.traced:
        hooks.watch(play.state, rules, move, play.trace)
        if job.items.kinds:
            count_items(play, move, job.items)
        if len(kinds):
            count_kinds(play, move, kinds[job.game - job.first])
    if play.has_witness:
        notify(play, rules, knobs, move)


@kept_apart
def after_move(play: Any, rules: Any, job: Job, rounds: Any, market: Any, move: int) -> None:
    if play.is_refereed:
        referee.inspect(play, rules)
    if job.traced:
        if play.state.round != play.round:
            write_round(play, rules, job, play.round, rounds, market)
        if job.leaves_trail:
            job.trail = keyed(job.trail, keyed(digest(play.state), move))


def choose(play: Any, rules: Any, knobs: Any) -> Any:
    seat, moves = play.seats[play.state.to_move], play.moves
    if seat.bot == OUTSIDE:
        given, play.given = play.given, WAIT
        return given
    if seat.handicap.is_set:
        return handicapped_choice(play, rules, knobs)
    move = decide(play, rules, knobs)
    if not is_offered(moves, move):
        raise ValueError(ILLEGAL)
    return move


@kept_apart
def handicapped_choice(play: Any, rules: Any, knobs: Any) -> Any:
    seat, moves = play.seats[play.state.to_move], play.moves
    strike(play.state, rules, moves, seat.handicap, play.struck, play.probe)
    if moves.count == 1:
        return moves.move[0]
    if seat.handicap.slips > 0 and uniform(seat.rng) < seat.handicap.slips:
        return moves.move[below(seat.rng, moves.count)]
    move = decide(play, rules, knobs)
    if not is_offered(moves, move):
        if not is_offered(play.struck, move):
            raise ValueError(ILLEGAL)
        seat.overruled += 1
        move = moves.move[below(seat.rng, moves.count)]
    return nudged(play, rules, knobs, move) if seat.handicap.eagerness > 0 else move


def nudged(play: Any, rules: Any, knobs: Any, move: int) -> Any:
    """Give the bot's move, or now and then its choice among those that take an item that it owes.

    Until then it draws nothing from the seat's stream, so the game goes as it would have done.
    """
    state, moves, probe, rng = play.state, play.moves, play.probe, play.nudge_rng
    seat = play.seats[state.to_move]
    handicap = seat.handicap
    start(rng, keyed(seat.rng.ready, play.moves_made))
    note_taken(state, rules, move, handicap.items, probe)
    displaced = probe.taken.item[0] if probe.taken.count else NO_ITEM
    is_due = handicap.in_place_of in (ANYTHING, displaced) and uniform(rng) < handicap.eagerness
    if first_marked(probe.taken, handicap.owed) == NO_ITEM:
        if not (is_due and narrow_to_owed(state, rules, moves, handicap, probe)):
            return move
        seat.displaced, move = displaced, moves.move[below(rng, moves.count)]
        if moves.count > 1:
            wanted = hooks.call_bot(seat.bot, state, rules, moves, knobs[state.to_move], seat.rng)
            move = wanted if is_offered(moves, wanted) else move
        note_taken(state, rules, move, handicap.items, probe)
    handicap.owed[first_marked(probe.taken, handicap.owed)] = False
    return move


def notify(play: Any, rules: Any, knobs: Any, move: int) -> None:
    """Tell each search of the coming move, by an empty list with that move and its seat in it."""
    notice = play.notice
    for number in range(rules.players):
        seat = play.seats[number]
        if seat.is_witness:
            notice.count, notice.move[0], notice.move[1] = 0, move, number
            hooks.call_bot(seat.bot, play.state, rules, notice, knobs[number], seat.rng)


def decide(play: Any, rules: Any, knobs: Any) -> Any:
    if play.is_refereed:
        return referee.decide(play, rules, knobs)
    mover = play.state.to_move
    seat = play.seats[mover]
    return hooks.call_bot(seat.bot, play.state, rules, play.moves, knobs[mover], seat.rng)


def recall_knobs(knobs: Any, seat: int, kept: Any, words: int) -> None:
    for word in range(words):
        knobs[seat, word] = kept[word]


def keep_knobs(knobs: Any, seat: int, kept: Any, words: int) -> None:
    for word in range(words):
        kept[word] = knobs[seat, word]
