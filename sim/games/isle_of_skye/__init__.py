"""Isle of Skye: price your own landscape tiles, buy a rival's, and build a territory."""

from sim.games.isle_of_skye import (
    check,
    derive,
    hidden,
    measures,
    picture,
    turns,
    words,
)
from sim.games.isle_of_skye.rules import Rules
from sim.games.isle_of_skye.state import Move, State
from sim.kernel import Game

RULINGS = {
    "Who starts": "Seat 1 is the first start player.",
    "Hidden": "Only discards and prices, until all are chosen. Gold is open, since anyone can "
    "count what a rival gets and pays. No price is over 1,000.",
    "Building": "Players build in turn from the start player, and place their tiles in any order. "
    "Tiles go back to the bag only when none of those still in hand fits.",
    "Lighthouses": "A lighthouse adjoins every water area on its own tile, and no other.",
    "Ships": "Two ships on a tile with two water areas lie one in each.",
    "Two roads on a tile": "They are traced apart, and the tile is linked if either is.",
    "Animals": "One near two farms scores once. Every cattle on a linked tile is linked.",
    "Columns": "They run north to south, as the castle's pasture does. A run counts once however "
    "long it is, and one column may hold two.",
    "Scrolls": "Points are rounded down and then doubled. Adjacency scrolls score at the end, as "
    "the others do, and do not count their own tile.",
    "Ties": "Players level on points and gold share the win.",
}

GAME = Game(
    name="isle-of-skye",
    title="Isle of Skye",
    credit="Alexander Pfister and Andreas Pelikan, 2015",
    about="Price your own landscape tiles, buy a rival's, and build the best-scoring territory.",
    players=(2, 5),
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
    goods=measures.items,
    items=measures.items,
    figures=measures.FIGURES,
    tell_move=words.tell_move,
    tell_in_public=words.tell_in_public,
    tell_state=words.tell_state,
    draw_state=picture.draw_state,
    rulings=RULINGS,
    market_note=measures.MARKET_NOTE,
    items_note=measures.ITEMS_NOTE,
)
