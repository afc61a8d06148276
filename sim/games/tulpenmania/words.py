"""Moves and positions, as a player would say them."""

from sim.games.tulpenmania.rules import FACE_NAMES, LINE, Rules
from sim.games.tulpenmania.state import (
    Move,
    Phase,
    State,
    batch_of,
    cost_of_card,
    cost_of_turn,
)
from sim.kernel import GAME_OVER, detail_of, kind_of


def tell_move(state: State, rules: Rules, move: int) -> str:
    match kind_of(move):
        case Move.NO_BID:
            return f"leaves {contract_name(state, rules, state.turn.bidding_on)}"
        case Move.BID:
            place = state.turn.bidding_on
            bid = state.line[place].bids[state.to_move] + detail_of(move)
            return f"bids {bid} (+{detail_of(move)}) on {contract_name(state, rules, place)}"
        case Move.PAY:
            return f"pays {cost_of_turn(state, rules, state.to_move)}k"
        case Move.WALK_AWAY:
            return f"walks away from {cost_of_turn(state, rules, state.to_move)}k"
        case Move.PLANT:
            return f"plants {rules.tulips[detail_of(move)].name}"
        case Move.SELL:
            kind, count = batch_of(move)
            earnings = count * state.price[kind]
            return f"sells {count} {rules.tulips[kind].name} for {earnings}k"
        case Move.DRAW:
            return f"draws a card for {cost_of_card(state, rules)}k"
    return "ends the turn"


def tell_first_dice(before: State, after: State, rules: Rules) -> str:
    """Every other week's dice are rolled as it begins, and so are told with its position."""
    return f"The dice of week 1: {pool(after)}" if before.phase == Phase.OPENING else ""


def tell_state(state: State, rules: Rules) -> str:
    """The whole position, hands included."""
    lines = []
    if state.to_move != GAME_OVER:
        if state.phase != Phase.OPENING:
            lines.append(f"Dice: {pool(state)}")
        lines.append("Bids: " + " | ".join(bids_on(state, rules, place) for place in range(LINE)))
    end = f". Week {state.last_week} is the last" if state.last_week else ""
    lines.append(f"Pile: {state.cards_left}. History: {cards(rules, state.in_history)}{end}")
    for seat, player in enumerate(state.players[: rules.players], 1):
        holds = f"holds {cards(rules, player.hand)}; has planted {cards(rules, player.planted)}"
        lines.append(f"Seat {seat}: {player.money}k; {holds}")
    return "\n".join(lines)


def pool(state: State) -> str:
    faces = zip(FACE_NAMES, state.pool, strict=True)
    return " ".join(name.title() for name, count in faces for _ in range(count))


def contract_name(state: State, rules: Rules, place: int) -> str:
    return str(rules.futures[state.line[place].card].name)


def bids_on(state: State, rules: Rules, place: int) -> str:
    dice = sum(rules.futures[state.line[place].card].dice)
    bids = " ".join(str(bid or "-") for bid in state.line[place].bids[: rules.players])
    return f"{contract_name(state, rules, place)} ({dice} dice) {bids}"


def cards(rules: Rules, counts: list[int]) -> str:
    held = zip(rules.tulips, counts, strict=True)
    names = [f"{n} {tulip.name}" if n > 1 else str(tulip.name) for tulip, n in held if n]
    return ", ".join(names) or "nothing"
