"""Century: Spice Road, face to face: build a hand of merchants, and trade spices for points."""

from sim.games.century import check, derive, measures, turns, words
from sim.games.century.rules import Rules
from sim.games.century.state import Ending, Move, State
from sim.kernel import Game

CARD_RULINGS = {
    "Upgrading nothing": "An upgrade card may be played for no step.",
    "Trading nothing": "A trade card must be used at least once.",
    "Discards": "Only down to the limit, never below it. The supply of cubes is endless.",
}
RULINGS = CARD_RULINGS | {
    "Resting with nothing played": "It is allowed, as a pass.",
    "An empty merchant deck": "The row shrinks, and nothing is reshuffled.",
    "Nobody claims": "The rules set no limit, so a game that reaches max_moves is unfinished.",
    "Hidden": "Only the order of the decks. Claimed cards lie face down, but everyone saw them "
    "taken and is assumed to remember.",
}

GAME = Game(
    name="century",
    title="Century: Spice Road",
    credit="Emerson Matsuuchi, Plan B Games, 2017",
    about="Build a hand of merchants, and trade spices for point cards.",
    players=(2, 5),
    rules=Rules,
    state=State,
    kinds=Move,
    endings=Ending,
    setup=turns.setup,
    list_moves=turns.list_moves,
    play_move=turns.play_move,
    score=turns.score,
    redeal=None,  # A deck has no order until it is drawn.
    derive=derive.derive,
    check=check.check,
    measure_seat=measures.measure_seat,
    watch=measures.watch,
    items=measures.items,
    figures=measures.FIGURES,
    tell_move=words.tell_move,
    tell_state=words.tell_state,
    rulings=RULINGS,
    items_note=measures.ITEMS_NOTE,
)
