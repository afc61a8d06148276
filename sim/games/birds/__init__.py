"""Birds of Pair o' Dice: pair your dice with anyone's, and be first to sight all four birds."""

from sim.games.birds import check, derive, measures, turns, words
from sim.games.birds.rules import Rules
from sim.games.birds.state import Ending, Move, State
from sim.kernel import Game

RULINGS = {
    "Who starts": "The privilege token starts on seat 1's board.",
    "Tracks": "There are four, one for each type of dice. A marker stops at the end of its track. "
    "An odd and an even die may still be paired there, to no effect.",
    "Being skipped": "A player who cannot or will not act is skipped, and may act later in the "
    "round. The round ends when all are skipped in a row.",
    "Paying for a die": "The payment goes to its owner, before any gain from the pair. Influence "
    "is never negative.",
    "The top of the influence track": "What would pass it is lost, before any can be spent. A die "
    "costs its full value even when its owner is at the top.",
    "New dice": "They are bought in any order, one purchase to a gain, and rolled from the next "
    "round.",
    "Buying the token": "It can be bought from anywhere but one's own board, and does not change "
    "the order of the round in play.",
    "A tie for most influence": "The token stays where it is, even with a player outside the tie.",
    "The score": "The spaces that a player's markers have moved. It only ranks the losers.",
}

GAME = Game(
    name="birds",
    title="Birds of Pair o' Dice",
    credit="Loonoly, 2011",
    about="Pair your dice with anyone's, and be first to sight all four birds.",
    players=(3, 5),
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
    watch=measures.watch,
    items=measures.items,
    figures=measures.FIGURES,
    tell_move=words.tell_move,
    tell_state=words.tell_state,
    score_unit="spaces",
    rulings=RULINGS,
    items_note=measures.ITEMS_NOTE,
)
