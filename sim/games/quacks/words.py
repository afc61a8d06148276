"""Moves and positions, as a player would say them."""

from collections.abc import Iterator

from sim.games.quacks.chips import CHIPS, COLOURS, Chip, Colour
from sim.games.quacks.pieces import mover, scoring_space, upgraded
from sim.games.quacks.rules import Book, Rules
from sim.games.quacks.shop import is_purchase
from sim.games.quacks.state import Bag, Card, Move, Phase, Player, Question, State
from sim.kernel import GAME_OVER, detail_of, kind_of

PLAIN = {
    Move.PASS: "passes",
    Move.DRAW: "draws",
    Move.STOP: "stops",
    Move.USE_FLASK: "uses the flask",
    Move.RETURN_WHITE: "puts the white back",
    Move.START_AGAIN: "starts again",
    Move.DECLINE: "declines the chip's action",
    Move.REFILL_FLASK: "refills the flask",
    Move.REMOVE_WHITE: "gives up a white 1",
}


def tell_move(state: State, rules: Rules, move: int) -> str:
    """What a draw brought is told with the player's next choice."""
    player = mover(state)
    words = action(state, player, move)
    if state.question in (Question.BREW, Question.BLUE, Question.YELLOW) and player.pot.size:
        last = player.pot.chips[player.pot.size - 1]
        return f"[{name(last.chip)} on {last.space}; whites {player.pot.whites}] {words}"
    if state.question == Question.SHOP and state.colour_bought == Colour.NONE:
        has_exploded = player.pot.has_exploded and state.phase == Phase.SCORE
        return f"[{'exploded; ' * bool(has_exploded)}{state.coins} coins] {words}"
    return words


def tell_in_public(state: State, rules: Rules, move: int) -> str:
    words = tell_move(state, rules, move)
    if state.phase == Phase.CHOOSE and move in (Move.DRAW, Move.STOP):
        return words.removesuffix(PLAIN[Move(move)]) + "chooses in secret"
    return words


def tell_explosion(before: State, after: State, rules: Rules) -> str:
    seat = before.to_move
    pot = after.players[seat].pot
    if before.players[seat].pot.has_exploded or not pot.has_exploded:
        return ""
    chip = name(pot.chips[pot.size - 1].chip)
    return f"Seat {seat + 1} draws {chip} and explodes, with whites of {pot.whites}"


def tell_die(before: State, after: State, rules: Rules) -> str:
    won = [f"{prize} to seat {seat}" for seat, prize in prizes(before, after, rules)]
    return f"The bonus die gives {won[0] if won else 'orange 1, but none is left'}"


def tell_black(before: State, after: State, rules: Rules) -> str:
    won = [f"{prize} to seat {seat}" for seat, prize in prizes(before, after, rules)]
    return f"Black gives {', and '.join(won)}" if won else ""


def prizes(before: State, after: State, rules: Rules) -> Iterator[tuple[int, str]]:
    """Give each seat that has gained something, and what."""
    for seat in range(rules.players):
        was, now = before.players[seat], after.players[seat]
        gains = {
            f"{now.points - was.points} VP": now.points > was.points,
            "a step of the droplet": now.droplet > was.droplet,
            "a ruby": now.rubies > was.rubies,
            name(Chip.ORANGE_1): now.bag.size > was.bag.size,
        }
        if gained := [words for words, is_gained in gains.items() if is_gained]:
            yield seat + 1, " and ".join(gained)


def action(state: State, player: Player, move: int) -> str:
    kind, detail = Move(kind_of(move)), detail_of(move)
    if is_purchase(move):
        return f"buys {name(detail)} for {state.price[detail]}"
    match kind:
        case Move.READ_CARD:
            return f"reads {card_name(state)}" if state.card else "opens the round"
        case Move.RETURN_RED:
            return f"puts {name(detail)} back in the bag"
        case Move.PLACE:
            return f"places {name(detail)}"
        case Move.MOVE_PUMPKIN:
            return f"moves the pumpkin from space {player.pot.chips[detail].space}"
        case Move.ADVANCE:
            return f"moves the last chip on by {detail}"
        case Move.USE_PURPLES:
            return f"uses {detail} purple"
        case Move.TAKE_CHIP:
            return f"takes {name(detail)}"
        case Move.UPGRADE | Move.DOUBLE_UPGRADE:
            return f"swaps {name(detail)} for {name(upgraded(kind, detail))}"
        case Move.TAKE_POINTS:
            return f"takes {detail} VP"
        case Move.TAKE_RUBIES:
            return f"takes {rubies(detail)}"
        case Move.MOVE_DROPLET:
            return f"moves the droplet by {detail}"
    return PLAIN[kind]


def tell_state(state: State, rules: Rules) -> str:
    books = [
        f"{Colour(colour).name} {Book(state.book[colour]).name}".lower()
        for colour in range(Colour.GREEN, COLOURS)
        if state.book[colour] != Book.NONE
    ]
    lines = [f"Books: {', '.join(books)}"]
    if state.card and state.to_move != GAME_OVER:
        lines.append(f"Card: {card_name(state)}")
    for seat, player in enumerate(state.players[: rules.players], 1):
        flask = "full" if player.has_flask else "empty"
        lines.append(
            f"Seat {seat}: {player.points} VP, {rubies(player.rubies)}, droplet {player.droplet}, "
            f"rats {player.rats}, flask {flask}. Bag: {contents(player.bag)}"
        )
        lines += [f"  {line}" for line in outside_the_bag(rules, player)]
    return "\n".join(lines)


def outside_the_bag(rules: Rules, player: Player) -> list[str]:
    pot, lines = player.pot, []
    if pot.size:
        chips = ", ".join(f"{name(p.chip)} on {p.space}" for p in pot.chips[: pot.size])
        space = scoring_space(rules, pot)
        lines.append(
            f"Pot{' (exploded)' * bool(pot.has_exploded)}: {chips}. Whites {pot.whites}; scores "
            f"{space.coins} coins, {space.points} VP{', a ruby' * space.rubies}"
        )
    beside = [
        contents(bag) for bag in (player.reds_drawn, player.reds_kept, player.waiting) if bag.size
    ]
    return [*lines, f"Beside the pot: {', '.join(beside)}"] if beside else lines


def name(chip: int) -> str:
    return "a traded pumpkin" if chip == Chip.NONE else Chip(chip).name.lower().replace("_", " ")


def card_name(state: State) -> str:
    words = Card(state.card).name.replace("_", " ").title()
    return words.replace("Its ", "It's ").replace("Beginners ", "Beginner's ")


def rubies(count: int) -> str:
    return "1 ruby" if count == 1 else f"{count} rubies"


def contents(bag: Bag) -> str:
    held = [(name(chip), bag.count[chip]) for chip in range(CHIPS) if bag.count[chip]]
    return ", ".join(f"{chip} ×{n}" if n > 1 else chip for chip, n in held) or "nothing"
