"""The rows that the play loop fills, one record for each of the five tables."""

from typing import Any, NamedTuple

from sim.engine.handicap import NO_ITEM, Items, row_taken
from sim.jit import hooks
from sim.kernel.game import Game, kept_apart
from sim.kernel.moves import kind_of
from sim.kernel.scoring import rank_seats
from sim.kernel.trace import Pick
from sim.records.operations import clear, new


class GameRow:
    rounds: int
    moves: int
    finished: bool
    ending: int


class SeatRow:
    score: float
    rank: int
    win: float
    overruled: int  # The times that its bot picked a move that it was forbidden.
    displaced: int  # The item that its bot had chosen when it was nudged to take another.


class RoundRow:
    game: int
    round: int
    seat: int
    score: float


class MarketRow:
    game: int
    round: int
    good: int
    price: float
    value: float
    traded: bool


class Rows(NamedTuple):
    """Arrays of records. `rounds` and `market` are lists; the rest have an entry for each game."""

    games: Any
    seats: Any
    items: Any
    rounds: Any
    market: Any
    game_columns: Any
    seat_columns: Any
    kinds: Any  # Of move, offered and taken. Empty unless they are asked for.


def blank_rows(game: Game, games: int, seats: int) -> Rows:
    """Make the rows for games that are not traced."""
    return Rows(
        games=new(GameRow, games),
        seats=new(SeatRow, games, seats),
        items=new(Pick, 0, seats, 0),
        rounds=new(RoundRow, 0),
        market=new(MarketRow, 0),
        game_columns=new(game.game_columns, games),
        seat_columns=new(game.seat_columns, games, seats),
        kinds=new(Pick, 0, 0),
    )


def rows_from(rows: Rows, game: int) -> Rows:
    """Give a view of the rows that starts at one game's entries."""
    lists = {"rounds": rows.rounds, "market": rows.market}
    return Rows(*(table[game:] for table in rows))._replace(**lists)


def take_scores(play: Any, rules: Any) -> None:
    clear(play.scores)
    for seat in range(rules.players):
        play.scores.side[seat] = seat
    hooks.score(play.state, rules, play.scores)


@kept_apart
def write_round(play: Any, rules: Any, job: Any, round: int, rounds: Any, market: Any) -> None:
    """Write a round's rows. Any that do not fit are counted, so that the caller can make room."""
    if round < 1:
        return
    take_scores(play, rules)
    for seat in range(rules.players):
        if job.round_rows < len(rounds):
            row = rounds[job.round_rows]
            row.game, row.round, row.seat = job.game, round, seat + 1
            row.score = play.scores.points[seat]
        job.round_rows += 1
    for good in range(job.goods):
        quote = play.trace.market[good]
        if quote.is_quoted:
            if job.market_rows < len(market):
                price = market[job.market_rows]
                price.game, price.round, price.good = job.game, round, good
                price.price, price.value, price.traded = quote.price, quote.value, quote.traded
            job.market_rows += 1
        clear(quote)


def write_items(play: Any, index: int, rows: Rows) -> None:
    for seat in range(rows.items.shape[1]):
        for item in range(rows.items.shape[2]):
            pick, row = play.trace.picks[seat][item], rows.items[index, seat, item]
            row.offered, row.taken = pick.offered, pick.taken
            clear(pick)


def count_items(play: Any, move: int, items: Items) -> None:
    """Count the items offered and taken, in a game whose moves name them."""
    picks = play.trace.picks[play.state.to_move]
    for index in range(play.moves.count):
        item = row_taken(items, play.moves.move[index])
        if item != NO_ITEM:
            picks[item].offered += 1
            picks[item].taken += int(play.moves.move[index] == move)


def count_kinds(play: Any, move: int, picks: Any) -> None:
    """Count the kinds of move offered and taken, if there was a choice between kinds."""
    moves, is_choice = play.moves, False
    for index in range(moves.count):
        is_choice |= kind_of(moves.move[index]) != kind_of(move)
    if is_choice:
        play.choices += 1
        picks[kind_of(move)].taken += 1
        for index in range(moves.count):
            kind = kind_of(moves.move[index])
            picks[kind].offered += play.last_offered[kind] != play.choices
            play.last_offered[kind] = play.choices


def write_result(play: Any, rules: Any, finished: bool, index: int, rows: Rows) -> None:
    state, row = play.state, rows.games[index]
    row.rounds, row.moves = state.round, play.moves_made
    row.finished, row.ending = finished, state.ending
    take_scores(play, rules)
    rank_seats(play.scores, rules.players, finished, rows.seats[index])
    hooks.measure_game(state, rules, rows.game_columns[index])
    for seat in range(rules.players):
        rows.seats[index, seat].overruled = play.seats[seat].overruled
        rows.seats[index, seat].displaced = play.seats[seat].displaced
        hooks.measure_seat(state, rules, seat, rows.seat_columns[index, seat])
