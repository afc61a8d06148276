"""Diced Veggies: draft dice for yourself and your neighbours, grow a garden, and hope for sun."""

from sim.games.diced_veggies import check, derive, hidden, measures, turns, words
from sim.games.diced_veggies.moves import Move
from sim.games.diced_veggies.rules import Rules
from sim.games.diced_veggies.state import State
from sim.kernel import Game

RULINGS = {
    "The draft": "Each draft starts from fresh crop and labour dice, and empty trays. Players "
    "pick from their own roll, all at once. Picks 1, 3, 5, 7 and 9 go to their own tray, 2 and 6 "
    "to the right-hand neighbour's, and 4 and 8 to the left-hand one's, who is the next seat.",
    "A turn in the garden": "In seat order, each player plants, then grows, then harvests. So a "
    "plot that is cleared by a harvest is not planted again until the next week.",
    "Planter, Grower and Harvester": "One die serves for every crop, and stays in the tray until "
    "the next draft. The wage is due only for a crop of which more than one is handled, and must "
    "be in hand.",
    "Seller": "Each is used up. As a crop die, it is hired at the start of its owner's turn in the "
    "garden, and the wage must be in hand. As a harvested crop, it joins one lot and is paid out "
    "of that sale, so at a rained-out market it is neither paid nor used.",
    "Weather": "One roll a week for everyone, after the harvest.",
    "The end": "Seeds and plants in the garden are worth nothing. Tied players share the win.",
    "Supplies": "Coins and tokens never run out.",
    "Hidden": "Only a pick, until everyone has picked. Dice, trays, gardens and coins are public.",
}

GAME = Game(
    name="diced-veggies",
    title="Diced Veggies",
    about="Draft dice for yourself and your neighbours, grow a garden, and hope for a dry market.",
    players=(3, 5),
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
    round_name="week",
    score_unit="coins",
    rulings=RULINGS,
    items_note=measures.ITEMS_NOTE,
)
