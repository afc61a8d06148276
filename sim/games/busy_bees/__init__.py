"""Busy Bees: race to fill your hive with flowers from the meadow, and raid your rival's."""

from sim.games.busy_bees import check, derive, measures, turns, words
from sim.games.busy_bees.rules import Rules
from sim.games.busy_bees.state import Ending, Move, State
from sim.kernel import Game

RULINGS = {
    "Set-up": "A location that comes up twice is rolled again. Flowers show random faces. Seat 1 "
    "starts, and bees that start side by side wait for the end of the first turn.",
    "The hive": "The rim of a triangle: three sides of 6 that share their corners. A flower stays "
    "until it is attacked, or replaced in a full hive. The four spaces in the middle of a side are "
    "alike, and count as one choice.",
    "A full hive": "Any flower in it may be replaced by any that can be collected, even its like.",
    "Winning": "As soon as the play that completes a hive is over, before the drone or any battle. "
    "The score is the most flowers that could stay where they are in a winning hive.",
    "Flying": "A double can always fly, so it is never idle. The flight may be given to a bee that "
    "is boxed in, and then no bee moves.",
    "End of a turn": "First the drone's swap, once for each bee that is then beside it, the "
    "player's own first. Then battles while the two bees adjoin orthogonally.",
    "Drafts in a battle": "In the open, with the same re-roll, and first by the player whose turn "
    "it is. The largest group of like flowers counts. The victor must do what the die says.",
    "Wild and Optional Battles": "They take the place of the turn's play. If one leaves the bees "
    "side by side, the next battle comes before the drone's swap.",
    "An attack on an empty hive": "It is allowed, and does nothing.",
}

GAME = Game(
    name="busy-bees",
    title="Busy Bees",
    about="Race to fill your hive with flowers from the meadow, and raid your rival's.",
    players=(2, 2),
    rules=Rules,
    state=State,
    kinds=Move,
    endings=Ending,
    setup=turns.setup,
    list_moves=turns.list_moves,
    play_move=turns.play_move,
    score=turns.score,
    redeal=None,
    derive=derive.derive,
    check=check.check,
    measure_game=measures.measure_game,
    measure_seat=measures.measure_seat,
    figures=measures.FIGURES,
    tell_move=words.tell_move,
    tell_state=words.tell_state,
    score_unit="flowers right",
    rulings=RULINGS,
)
