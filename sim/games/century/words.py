"""Moves and positions, as a player would say them. A cube is the letter of its colour."""

from sim.games.century.cards import Play, is_play, times_of, way_of
from sim.games.century.cubes import LETTERS, held
from sim.games.century.rules import MOST_CARDS, Rules, SharedRules
from sim.games.century.state import Move, Phase, State
from sim.games.century.table import Coin, Player, Table, banked_points, coin_at, cube_points
from sim.kernel import GAME_OVER, detail_of, kind_of
from sim.kernel.bits import includes, size

COINS: dict[int, str] = {Coin.NO_COIN: "", Coin.SILVER: " with a silver", Coin.GOLD: " with a gold"}


def tell_move(state: State, rules: Rules, move: int) -> str:
    detail = detail_of(move)
    if is_play(move):
        return play_in_words(rules, move)
    match kind_of(move):
        case Move.CLAIM:
            card = point_card_name(rules, state.points.cards[detail])
            return f"claims {card}{COINS[coin_at(state, detail)]}"
        case Move.ACQUIRE:
            return f"acquires card {detail + 1}, {merchant_at(state, rules, detail)}"
        case Move.LEAVE_CUBE:
            return f"leaves {LETTERS[detail]} on card {state.cubes_left + 1}"
        case Move.DISCARD:
            return f"discards {LETTERS[detail]}"
    return "rests" if state.players[state.to_move].played else "passes"


def tell_state(state: State, rules: Rules) -> str:
    merchants = [merchant_at(state, rules, place) for place in range(state.merchants.length)]
    lines = [point_row(state, rules), merchant_row(state, merchants)]
    for seat, player in enumerate(state.players[: rules.players], 1):
        points = banked_points(player, rules) + cube_points(player.cubes, rules)
        lines.append(f"Seat {seat}: {holdings(player, rules, points)}")
    if state.to_move != GAME_OVER and state.phase == Phase.ACQUIRING:
        lines.append(f"Seat {state.to_move + 1} is acquiring card {state.acquiring + 1}")
    return "\n".join(lines)


def merchant_at(state: State, rules: Rules, place: int) -> str:
    name, cubes = card_name(rules, state.merchants.cards[place]), state.lying_on[place]
    return f"{name} with {letters(cubes)}" if cubes else name


# The postal game shares all that follows.


def letters(cubes: int) -> str:
    return "".join(letter * held(cubes, n) for n, letter in enumerate(LETTERS)) or "no cubes"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def card_name(rules: SharedRules, number: int) -> str:
    card = rules.cards[number]
    if card.kind == Play.UPGRADE:
        return f"upgrade {card.gain}"
    if card.kind == Play.SPICE:
        return f"get {letters(card.get)}"
    return f"{letters(rules.pay[number])}→{letters(card.get)}"


def card_names(rules: SharedRules, cards: int) -> str:
    names = (card_name(rules, card) for card in range(MOST_CARDS) if includes(cards, card))
    return ", ".join(names) or "nothing"


def point_card_name(rules: SharedRules, card: int) -> str:
    return f"{letters(rules.cost[card])} ({rules.point_cards[card].points})"


def play_in_words(rules: SharedRules, play: int) -> str:
    way, times = way_of(rules, play), times_of(play)
    words = f"plays {card_name(rules, way.card)}"
    if way.kind == Play.UPGRADE:
        outcome = f"{letters(way.pay)} to {letters(way.get)}" if way.pay else "no step"
        return f"{words} ({outcome})"
    return words + ("" if times == 1 else " twice" if times == 2 else f" {times} times")


def point_row(table: Table, rules: SharedRules) -> str:
    piles: dict[int, str] = {
        Coin.NO_COIN: "",
        Coin.SILVER: f" under {table.silver} silver",
        Coin.GOLD: f" under {table.gold} gold",
    }
    cards = (
        point_card_name(rules, card) + piles[coin_at(table, place)]
        for place, card in enumerate(table.points.cards[: table.points.length])
    )
    return f"Point cards: {' | '.join(cards) or 'none'}"


def merchant_row(table: Table, names: list[str]) -> str:
    cards = " | ".join(f"{place}: {name}" for place, name in enumerate(names, 1)) or "none"
    return f"Merchant cards: {cards}. Deck: {size(table.merchants.deck)}"


def holdings(player: Player, rules: SharedRules, points: int) -> str:
    return (
        f"{letters(player.cubes)}; {counted(points, 'point')}, {player.claims} of {rules.goal} "
        f"cards; holds {card_names(rules, player.hand)}; "
        f"has played {card_names(rules, player.played)}"
    )
