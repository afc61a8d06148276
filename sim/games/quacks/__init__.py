"""The Quacks of Quedlinburg: draw chips from your bag, and stop before it explodes."""

from sim.games.quacks import brewing, check, derive, evaluation, hidden, measures, turns, words
from sim.games.quacks.books import black
from sim.games.quacks.rules import Rules
from sim.games.quacks.state import Move, State
from sim.kernel import Game

RULINGS = {
    "Who starts": "Seat 1, and then the next seat in each round.",
    "Drawing": "In step in every round: all choose in secret to draw or stop, and then reveal. At "
    "least one chip must be drawn. What a bag holds is known to all.",
    "Declining": "A player may decline a chip's own extra spaces, Yellow Set 2, pumpkin red and "
    "every trade. Free points, rubies, droplet steps and protection, and Red Sets 2 and 4, always "
    "apply.",
    "The supply": "A chip that has run out, or whose book is not out, cannot be gained in any way. "
    "Chips given up return to it. Rubies never run out.",
    "After brewing": "Red Set 2, Strong Ingredient, the die, black for everyone, and then each "
    "player's green and purple.",
    "Yellow Set 2": "It doubles the next chip's value before anything is added.",
    "Locoweed Set 6": "A copy counts as that chip for every book, but cannot be upgraded.",
    "A Second Chance": "Offered after the fifth chip, or on an explosion before that.",
    "Rats Are Your Friends": "Tails are counted once, before the points are taken.",
    "Strong Ingredient": "The chip moves its plain value and earns nothing, but a white or a "
    "pumpkin counts for other chips' books.",
    "Pumpkin purple": "It buys up to two chips of different colours, apart from the usual "
    "purchase, even after an explosion.",
    "Pumpkin black": "With three or more players, all who share a place get its prize.",
    "The tie-break": "The furthest pot in round 9, exploded or not. Then the win is shared.",
}

GAME = Game(
    name="quacks",
    title="The Quacks of Quedlinburg",
    credit="Wolfgang Warsch, 2018; the Books of Pumpkins by Ian Jackson, 2020-2021",
    about="Draw chips from your bag into your pot, and stop before it explodes.",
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
    tell_move=words.tell_move,
    tell_in_public=words.tell_in_public,
    tell_steps={
        brewing.play_chip: words.tell_explosion,
        evaluation.roll_die: words.tell_die,
        black.act: words.tell_black,
    },
    tell_state=words.tell_state,
    score_unit="victory points",
    rulings=RULINGS,
    items_note=measures.ITEMS_NOTE,
)
