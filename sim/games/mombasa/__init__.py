"""Mombasa, with Cooked Books: invest in four companies, trade diamonds and keep the books."""

from sim.games.mombasa import check, derive, hidden, measures, turns, words
from sim.games.mombasa.rules import Rules
from sim.games.mombasa.state import Move, State
from sim.kernel import Game

RULINGS = {
    "Who starts": "Seat 1 is the first player.",
    "Hidden": "Starting tiles and plans, until all have chosen. Hands are open, since anyone can "
    "work them out.",
    "The book display": "The A books lie under rounds 2 and 3 of the round track, the B books "
    "under 4 and 5, and the C books under 6 and 7. This is our guess at the board.",
    "The order of rewards": "Pounds and diamonds, then bookkeeping points, then steps, so that all "
    "the cash is in hand for a toll. A book's points and its bookkeeper's are spent apart.",
    "Tolls": "A player may decline a toll, and then loses the steps that they gave to that track.",
    "A track's bonus spaces": "Each of the two holds one marker, like a space on the board.",
    "Majorities": "Each needs a total that reaches its lowest tier. So the bookkeeper majority "
    "must be claimed before the last bookkeeper is used.",
    "Tiles in the last round": "A bonus tile may be reserved, to no purpose.",
    "Placing books": "A starting book counts as an A book. A book laid where the ink jar has been "
    "is never entered, so a Cooked Book scores nothing there. An A book with no legal space is "
    "lost. Only a book ahead of the ink jar can be turned down.",
    "A Cooked Book": "It is paid for on entering, even in passing, from the cash in hand: the same "
    "action's reward comes too late. To stop on one gives no reward. Covered, it scores nothing.",
}

GAME = Game(
    name="mombasa",
    title="Mombasa",
    credit="Alexander Pfister, 2015; Cooked Books: Deutscher Spielepreis 2016 Goodie Box",
    about="Invest in four companies, trade diamonds and keep the books, with a rotating hand.",
    players=(2, 4),
    rules=Rules,
    state=State,
    kinds=Move,
    setup=turns.setup,
    list_moves=turns.list_moves,
    play_move=turns.play_move,
    score=turns.score,
    redeal=hidden.redeal,
    derive=derive.derive,
    check=check.check,
    measure_game=measures.measure_game,
    measure_seat=measures.measure_seat,
    watch=measures.watch,
    items=measures.items,
    figures=measures.FIGURES,
    tell_move=words.tell_move,
    tell_in_public=words.tell_in_public,
    tell_state=words.tell_state,
    score_unit="pounds",
    rulings=RULINGS,
    items_note=measures.ITEMS_NOTE,
)
