"""Keep: a small deck-builder."""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

from sim.kernel import (
    GAME_OVER,
    BaseRules,
    BaseState,
    Breakdown,
    Game,
    Luck,
    Moves,
    PerSeat,
    Rng,
    Scores,
    Trace,
    below,
    bot,
    column,
    detail_of,
    draw_from,
    is_offered,
    kind_of,
    knob,
    move_of,
    offer,
    printed,
    total,
)

N = 15
# The rows of cards.csv, which must stay in this order.
(
    COPPER,
    SILVER,
    GOLD,
    FARM,
    MANOR,
    CASTLE,
    CURSE,
    FORGE,
    HAMLET,
    BAZAAR,
    LIBRARY,
    SHRINE,
    LOGGER,
    RAIDER,
    HAG,
) = range(15)


class House(IntEnum):
    """Asymmetric starts, for the match-up question."""

    PLAIN = 0
    MINERS = 1  # A Copper is a Silver.
    SMITHS = 2  # A Farm is a Forge.
    MONKS = 3  # A Farm is a Shrine.
    LORDS = 4  # A Farm is a Castle.
    BANDITS = 5  # A Copper is a Raider.
    WITCHES = 6  # A Copper is a Hag.
    RANDOM = 7


class Type(IntEnum):
    TREASURE = 0
    VICTORY = 1
    CURSE = 2
    ACTION = 3


class Attack(IntEnum):
    NONE = 0
    DISCARD = 1
    CURSE = 2


class Card:
    name: str
    type: Type = column("Treasure, Victory, Curse or Action")
    cost: int = column("Coins to buy it", 0, 12)
    coins: int = column("Coins it gives", 0, 6)
    vp: int = column("Points at the end", -3, 12)
    cards: int = column("Cards it draws", 0, 6)
    actions: int = column("Actions it gives", 0, 4)
    buys: int = column("Buys it gives", 0, 4)
    trash: int = column("Cards it may trash", 0, 6)
    attack: Attack = column("Its attack")
    supply: int = column("Copies in the supply", 0, 60)


class Rules(BaseRules):
    hand_size: int = printed(5, "Cards drawn each turn", 3, 8)
    cards: Annotated[list[Card], N] = printed(Path(__file__).parent / "cards.csv", "The cards")
    cards_count: int
    empty_piles: int = printed(3, "Empty piles that end the game", 1, 8)
    target: int = printed(0, "Points that end the game, or 0 for no such end", 0, 100)
    house: PerSeat[House] = printed(House.PLAIN, "The seat's house")


Pile = Annotated[list[int], N]


class Player:
    deck: Pile
    hand: Pile
    discard: Pile
    in_play: Pile
    house: House


def draw(p: Player, n: int, rng: Rng) -> None:
    for _ in range(n):
        if not total(p.deck):
            for c in range(N):
                p.deck[c], p.discard[c] = p.discard[c], 0
        if total(p.deck):
            p.hand[draw_from(rng, p.deck)] += 1


def owned(p: Player, c: int) -> int:
    return p.deck[c] + p.hand[c] + p.discard[c] + p.in_play[c]


class Phase(IntEnum):
    ACTION = 0
    BUY = 1
    TRASH = 2
    DISCARD = 3


class Ending(IntEnum):
    CASTLES = 0
    PILES = 1
    TARGET = 2


class State(BaseState):
    supply: Pile
    players: PerSeat[Player]
    phase: Phase
    active: int
    actions: int
    buys: int
    coins: int
    trash_left: int


class Move(IntEnum):
    PLAY = 0
    BUY = 1
    TRASH = 2
    DISCARD = 3
    DONE = 4


def setup(state: State, rules: Rules, luck: Luck) -> None:
    for c in range(rules.cards_count):
        state.supply[c] = rules.cards[c].supply
        if rules.players == 2 and rules.cards[c].type == Type.VICTORY:
            state.supply[c] = 8
    state.supply[CURSE] = 10 * (rules.players - 1)
    for seat in range(rules.players):
        p = state.players[seat]
        p.deck[COPPER] = 7
        p.deck[FARM] = 3
        p.house = rules.house[seat]
        if p.house == House.RANDOM:
            p.house = 1 + below(luck.table, 6)  # type: ignore[assignment]
        p.deck[(COPPER, COPPER, FARM, FARM, FARM, COPPER, COPPER)[p.house]] -= 1
        p.deck[(COPPER, SILVER, FORGE, SHRINE, CASTLE, RAIDER, HAG)[p.house]] += 1
        draw(p, rules.hand_size, luck.seat[seat])
    start_turn(state, 0)


def start_turn(state: State, seat: int) -> None:
    state.active = state.to_move = seat
    state.phase, state.actions, state.buys, state.coins = Phase.ACTION, 1, 1, 0


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    p = state.players[state.to_move]
    for c, card in enumerate(rules.cards[: rules.cards_count]):
        if state.phase == Phase.ACTION and state.actions and p.hand[c] and card.type == Type.ACTION:
            offer(moves, move_of(Move.PLAY, c))
        elif state.phase == Phase.BUY and state.supply[c] and card.cost <= state.coins:
            offer(moves, move_of(Move.BUY, c))
        elif state.phase == Phase.TRASH and p.hand[c]:
            offer(moves, move_of(Move.TRASH, c))
        elif state.phase == Phase.DISCARD and p.hand[c]:
            offer(moves, move_of(Move.DISCARD, c))
    if state.phase != Phase.DISCARD:
        offer(moves, move_of(Move.DONE, 0))


def play_move(state: State, rules: Rules, move: int, luck: Luck) -> None:
    p = state.players[state.to_move]
    kind, c = kind_of(move), detail_of(move)
    card = rules.cards[c]
    if kind == Move.PLAY:
        p.hand[c] -= 1
        p.in_play[c] += 1
        state.actions += card.actions - 1
        state.buys += card.buys
        state.coins += card.coins
        draw(p, card.cards, luck.seat[state.active])
        if card.trash:
            state.phase, state.trash_left = Phase.TRASH, card.trash
        if card.attack == Attack.CURSE:
            curse = CURSE
            for i in range(1, rules.players):
                if state.supply[curse]:
                    state.supply[curse] -= 1
                    state.players[(state.active + i) % rules.players].discard[curse] += 1
        if card.attack == Attack.DISCARD:
            next_victim(state, rules)
    elif kind == Move.DISCARD:
        p.hand[c] -= 1
        p.discard[c] += 1
        next_victim(state, rules)
    elif kind == Move.TRASH:
        p.hand[c] -= 1
        state.trash_left -= 1
        if not state.trash_left:
            state.phase = Phase.ACTION
    elif kind == Move.BUY:
        state.supply[c] -= 1
        p.discard[c] += 1
        state.coins -= card.cost
        state.buys -= 1
        if not state.buys:
            end_turn(state, rules, luck)
    elif state.phase == Phase.TRASH:
        state.phase = Phase.ACTION
    elif state.phase == Phase.ACTION:
        state.phase = Phase.BUY
        for c in range(N):
            if rules.cards[c].type == Type.TREASURE:
                state.coins += rules.cards[c].coins * p.hand[c]
    else:
        end_turn(state, rules, luck)


def next_victim(state: State, rules: Rules) -> None:
    for i in range(1, rules.players):
        seat = (state.active + i) % rules.players
        if sum(state.players[seat].hand) > 3:
            state.phase, state.to_move = Phase.DISCARD, seat
            return
    state.phase, state.to_move = Phase.ACTION, state.active


def points(p: Player, rules: Rules) -> int:
    vp = 0
    for c in range(N):
        vp += rules.cards[c].vp * owned(p, c)
    return vp


def end_turn(state: State, rules: Rules, luck: Luck) -> None:
    p = state.players[state.active]
    empty = 0
    for c in range(N):
        p.discard[c] += p.hand[c] + p.in_play[c]
        p.hand[c] = p.in_play[c] = 0
        empty += state.supply[c] == 0
    draw(p, rules.hand_size, luck.seat[state.active])
    if state.supply[CASTLE] == 0:
        state.to_move, state.ending = GAME_OVER, 0
    elif empty >= rules.empty_piles:
        state.to_move, state.ending = GAME_OVER, 1
    elif rules.target and points(p, rules) >= rules.target:
        state.to_move, state.ending = GAME_OVER, 2
    else:
        seat = (state.active + 1) % rules.players
        state.round += seat == 0
        start_turn(state, seat)


def score(state: State, rules: Rules, scores: Scores) -> None:
    for seat in range(rules.players):
        scores.points[seat] = points(state.players[seat], rules)
        scores.tie_break[seat][0] = seat > state.active  # Fewer turns wins ties.


def redeal(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    for other in range(rules.players):
        if other != seat and other != state.to_move:
            p = state.players[other]
            held = total(p.hand)
            for c in range(N):
                p.deck[c] += p.hand[c]
                p.hand[c] = 0
            draw(p, held, rng)


def watch(state: State, rules: Rules, move: int, trace: Trace) -> None:
    if state.phase == Phase.BUY:
        for c in range(N):
            if state.supply[c] and rules.cards[c].cost <= state.coins:
                trace.picks[state.to_move][c].offered += 1
        if kind_of(move) == Move.BUY:
            trace.picks[state.to_move][detail_of(move)].taken += 1


class OfSeat:
    house: House = column("House")
    rival_house: House = column("The next seat's house")
    deck_size: int = column("Cards owned at the end")


def measure_seat(state: State, rules: Rules, seat: int, row: OfSeat) -> None:
    row.house = state.players[seat].house
    row.rival_house = state.players[(seat + 1) % rules.players].house
    for c in range(N):
        row.deck_size += owned(state.players[seat], c)


def tell_move(state: State, rules: Rules, move: int) -> str:
    kind = Move(kind_of(move))
    return (
        "is done"
        if kind == Move.DONE
        else f"{kind.name.lower()}s {rules.cards[detail_of(move)].name}"
    )


def tell_state(state: State, rules: Rules) -> str:
    def pile(counts: list[int]) -> str:
        return ", ".join(f"{n} {rules.cards[c].name}" for c, n in enumerate(counts) if n)

    return "\n".join(
        f"Seat {s + 1} holds {pile(state.players[s].hand)}" for s in range(rules.players)
    )


GAME = Game(
    name="keep",
    title="Keep",
    players=(2, 4),
    rules=Rules,
    state=State,
    kinds=Move,
    setup=setup,
    list_moves=list_moves,
    play_move=play_move,
    score=score,
    redeal=redeal,
    endings=Ending,
    watch=watch,
    measure_seat=measure_seat,
    items=lambda rules: [str(card.name) for card in rules.cards[:N]],
    figures=[Breakdown("Win rate by house", by="house", of="win")],
    tell_move=tell_move,
    tell_state=tell_state,
)


def money_with(state: State, rules: Rules, moves: Moves, card: int, copies: int) -> int:
    """Big Money, which also buys up to `copies` of `card`, and plays whatever it holds."""
    p = state.players[state.to_move]
    if state.phase == Phase.ACTION:
        for move in moves.move[: moves.count - 1]:
            if rules.cards[detail_of(move)].actions:
                return move
        return moves.move[max(0, moves.count - 2)]
    if state.phase == Phase.DISCARD:
        for c in (CURSE, FARM, MANOR, CASTLE, COPPER):
            if p.hand[c]:
                return move_of(Move.DISCARD, c)
    elif state.phase == Phase.TRASH:
        money = owned(p, COPPER) + 2 * owned(p, SILVER) + 3 * owned(p, GOLD)
        for c in (CURSE, FARM, COPPER):
            if p.hand[c] and (c != COPPER or money > 7):
                return move_of(Move.TRASH, c)
    else:
        left = state.supply[CASTLE]
        for c in (
            CASTLE,
            MANOR if left <= 4 else -1,
            FARM if left <= 2 else -1,
            GOLD,
            card if owned(p, card) < copies else -1,
            SILVER,
        ):
            if c >= 0 and is_offered(moves, move_of(Move.BUY, c)):
                return move_of(Move.BUY, c)
    return moves.move[moves.count - 1]


@bot(GAME)
def big_money(state: State, rules: Rules, moves: Moves, knobs: object, rng: Rng) -> int:
    """Buys only money and points."""
    return money_with(state, rules, moves, FORGE, 0)


class Plan:
    card: int = knob(FORGE, "The row of the card that it buys", FORGE, HAG)
    copies: int = knob(1, "How many it buys", 0, 5)


@bot(GAME)
def money_plus(state: State, rules: Rules, moves: Moves, knobs: Plan, rng: Rng) -> int:
    """Big Money with one kind of action card: by default one Forge, the draw-3."""
    return money_with(state, rules, moves, knobs.card, knobs.copies)
