"""A game in words: all of it, or what one seat may see."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from textwrap import indent
from typing import Any

from sim.kernel.chance import Rng, start
from sim.kernel.declarations import names_of
from sim.kernel.errors import InputError
from sim.kernel.game import Game, said
from sim.kernel.moves import detail_of, kind_of
from sim.kernel.naming import names_of_moves
from sim.kernel.origins import unjitted
from sim.kernel.packing import blank, copied, packed
from sim.kernel.players import Player
from sim.kernel.python.build import python_rules
from sim.kernel.records import as_numpy, as_python
from sim.kernel.showing import UNKNOWN, lines_for
from sim.kernel.sitting import Sitting
from sim.kernel.slots import (
    slot_of,
)

REDEALS = 64
UNSEEN = "moves"


def tell(game: Game, rules: Any, seated: Sequence[Player], seed: int, number: int) -> str:
    labels = [player.bot.name for player in seated]
    return "".join(story(Sitting(game, rules, seated), labels, seed, number))


def story(sitting: Sitting, labels: Sequence[str], seed: int, number: int) -> Iterator[str]:
    """A line for each run of moves by one seat, and the position as each round begins."""
    game, state, rules = sitting.game, sitting.state, sitting.rules

    def position(heading: str) -> str:
        return f"\n\n{heading}\n{indent(state_in_words(game, state, rules), '  | ')}"

    yield f"{game.title or game.name}, game {number} of seed {seed}"
    sitting.begin(seed, number)
    round = seat = -1
    while not sitting.is_over:
        if state.round != round:
            round, seat = state.round, -1
            yield position(f"{game.round_name.capitalize()} {round}")
        move = sitting.choice()
        words = move_in_words(game, state, rules, move)
        is_same_seat, seat = state.to_move == seat, state.to_move
        yield f", {words}" if is_same_seat else f"\n  Seat {seat + 1} ({labels[seat]}) {words}"
        sitting.make(move)
        yield game.outcome_in_words(state, rules, move)
    yield f"{position('The end')}\n  {outcome(sitting)}\n"


def outcome(sitting: Sitting) -> str:
    rows = sitting.result()
    endings = {value: name for name, value in names_of(sitting.game.endings).items()}
    ending = endings[rows.games[0].ending] if sitting.is_finished else "unfinished"
    winners = [f"seat {seat}" for seat, row in enumerate(rows.seats[0], 1) if row.win]
    if sitting.game.cooperative and winners:
        winners = ["the table"]
    return f"{ending.replace('_', ' ').capitalize()}. Won by {' and '.join(winners) or 'nobody'}."


def move_in_words(game: Game, state: Any, rules: Any, move: int) -> str:
    """A game with no words of its own gives the kind, and the card or else the detail."""
    if game.tell_move:
        return said(game.tell_move, state, rules, move)
    kind = game.kinds(kind_of(move)).name.lower().replace("_", " ")
    detail = names_of_moves(game, packed(state), packed(rules)).get(move) or detail_of(move)
    return f"{kind} {detail}" if detail else kind


def state_in_words(game: Game, state: Any, rules: Any) -> str:
    """A game with no words of its own shows its fields."""
    if game.tell_state:
        return said(game.tell_state, state, rules)
    return fields_in_words(game, [state], rules)


def fields_in_words(game: Game, worlds: Sequence[Any], rules: Any) -> str:
    return "\n".join(lines_for(list(map(as_python, worlds)), slot_of(game.state), rules.players))


def state_as_seen(game: Game, worlds: Sequence[Any], rules: Any) -> str:
    if game.tell_state:
        return as_seen(worlds, lambda world: state_in_words(game, world, rules))
    return fields_in_words(game, worlds, rules)


def drawn(game: Game, state: Any, rules: Any) -> str:
    """As SVG."""
    if game.draw_state is None:
        raise InputError(f"{game.name} has no picture: its Game gives no draw_state")
    return said(game.draw_state, state, rules)


def in_public(game: Game, state: Any, rules: Any, move: int) -> str:
    """A game that hides things, and does not say which moves are open, has none that are."""
    if game.tell_in_public:
        return said(game.tell_in_public, state, rules, move)
    return UNSEEN if game.redeal else move_in_words(game, state, rules, move)


def redeals(game: Game, state: Any, rules: Any, seat: int) -> list[Any]:
    """Positions that look to one seat just as this one does."""
    if game.redeal is None:
        return [state]
    position, rng, worlds = as_python(state), blank(Rng), []
    start(rng, 0)
    own_rules, slot = python_rules(game, rules), slot_of(game.state)
    for _ in range(REDEALS):
        unjitted(game.redeal)(world := copied(position, slot), own_rules, int(seat), rng)
        worlds.append(as_numpy(world))
    return worlds


def as_seen(worlds: Sequence[Any], words: Callable[[Any], str]) -> str:
    """The words that hold in all the worlds. It never sees the real one, so it cannot leak."""
    texts = [text.split("\n") for text in dict.fromkeys(map(words, worlds))]
    if len(set(map(len, texts))) > 1:
        return in_common(["\n".join(text) for text in texts])
    return "\n".join(map(in_common, zip(*texts, strict=True)))


def in_common(texts: Sequence[str]) -> str:
    first, *others = (re.findall(r"\w+|\W", text) for text in dict.fromkeys(texts))
    shown = [*first, ""]
    for other in others:
        for tag, begins, ends, *_ in SequenceMatcher(None, first, other, False).get_opcodes():
            if tag == "insert" and "\0" not in shown[begins]:
                shown[begins] = "\0" + shown[begins]
            elif tag != "equal":
                shown[begins:ends] = "\0" * (ends - begins)
    return re.sub(r"\0(?:[ ,]*\0)*", UNKNOWN, "".join(shown))
