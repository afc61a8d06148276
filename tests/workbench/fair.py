"""A designer's game with a card table, guilds, a price and a picture. Its numbers are invented."""

from enum import IntEnum
from pathlib import Path

from sim.kernel import (
    GAME_OVER,
    BaseRules,
    BaseState,
    Game,
    PerSeat,
    Pile,
    below,
    bot,
    column,
    knob,
    offer,
    printed,
    quote,
    stand_in,
)


class Guild(IntEnum):
    BAKERS = 0
    SMITHS = 1


class Card:
    name: str
    points: int = column("Points that it gives", 0, 20)
    guild: Guild = column("The guild to which it gives the bonus")


class Rules(BaseRules):
    days: int = printed(4, "Days that the fair lasts", 1, 12)
    bonus: int = stand_in(2, "Points for a card of your own guild", 0, 10)
    may_swap: bool = printed(True, "A card may be swapped once for another")
    purse: PerSeat[int] = printed(0, "Points that the seat starts with", 0, 20)
    cards: Pile[Card, 8] = stand_in(Path(__file__).with_name("fair.csv"), "The stalls")


class State(BaseState):
    card: int
    first_guild: int
    points: PerSeat[int]


class Move(IntEnum):
    TAKE = 0
    SWAP = 1


def guild_of(state, seat):
    return Guild((state.first_guild + seat) % 2)


def setup(state, rules, luck):
    state.first_guild = below(luck.table, 2)
    state.card = below(luck.table, len(rules.cards))
    for seat in range(rules.players):
        state.points[seat] = rules.purse[seat]


def list_moves(state, rules, moves):
    offer(moves, Move.TAKE)
    if rules.may_swap:
        offer(moves, Move.SWAP)


def play_move(state, rules, move, luck):
    seat, other = state.to_move, below(luck.table, len(rules.cards))
    card = rules.cards[other if move == Move.SWAP else state.card]
    state.points[seat] += card.points + rules.bonus * (card.guild == guild_of(state, seat))
    state.card = below(luck.table, len(rules.cards))
    if seat + 1 < rules.players:
        state.to_move += 1
    elif state.round < rules.days:
        state.to_move, state.round = 0, state.round + 1
    else:
        state.to_move = GAME_OVER


def score(state, rules, scores):
    for seat in range(rules.players):
        scores.points[seat] = state.points[seat]


class OfSeat:
    guild: Guild = column("The seat's guild")
    is_rich: bool = column("Ends with 20 points or more")


def measure_seat(state, rules, seat, row: OfSeat):
    row.guild, row.is_rich = guild_of(state, seat), state.points[seat] >= 20


def watch(state, rules, move, trace):
    quote(trace, 0, rules.cards[state.card].points, 2)


def tell_move(state, rules, move):
    return f"{'swaps' if move == Move.SWAP else 'takes'} {rules.cards[state.card].name}"


def draw_state(state, rules):
    bars = "".join(
        f'<rect y="{14 * seat}" width="{4 * state.points[seat]}" height="10"/>'
        for seat in range(rules.players)
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="200" height="56">{bars}</svg>'


GAME = Game(
    name="fair",
    title="The Fair",
    players=(2, 4),
    usual_players=2,
    rules=Rules,
    state=State,
    kinds=Move,
    setup=setup,
    list_moves=list_moves,
    play_move=play_move,
    score=score,
    redeal=None,
    measure_seat=measure_seat,
    watch=watch,
    goods=lambda rules: ["Stalls"],
    tell_move=tell_move,
    draw_state=draw_state,
    round_name="day",
)


class Taste:
    least: int = knob(3, "It swaps a card that gives less", 0, 20)


@bot(GAME)
def default(state, rules, moves, knobs: Taste, rng):
    """Swaps a poor card."""
    return Move.SWAP if rules.cards[state.card].points < knobs.least else Move.TAKE
