"""Century: Spice Road by post: sealed orders, bids for merchant cards, and a Spice Pot."""

from sim.games.century import CARD_RULINGS
from sim.games.century.measures import items
from sim.games.century_postal import check, hidden, measures, turns, words
from sim.games.century_postal.rules import Rules, derive
from sim.games.century_postal.state import Ending, Move, State
from sim.kernel import Game

RULINGS = CARD_RULINGS | {
    "Play and Claim": "At most one of each, the Play first. Point cards are never burned.",
    "Conditional orders": "A list of claims, each with its own Play and discards, which may end "
    "with a Play alone. The first whose card is still there is carried out. Payment, Rest and "
    "bids are unconditional.",
    "The silver": "It moves to the first place when the rows are refilled, not within a turn.",
    "Payment": "The mix is chosen in the next turn's orders, from the cubes held before the Play. "
    "Only these cubes feed the pot.",
    "Missed turns": "What is owed is still collected: for a card, the lowest cubes and then "
    "points. There is no bid for the pot.",
    "A free Rest": "It is judged by what was carried out, not by what was ordered. A Rest with "
    "nothing to take back is ignored.",
    "Bids": "A winner pays their own bid, and their other bids are void. A tie at the top sells "
    "the card to nobody, but the tied bidders' other bids stand.",
    "Unspecified cards": "Those who asked outright and those whose bids failed share one queue, "
    "in this turn's Claim Order. A taker for whom no card is left pays nothing.",
    "The burn": "Only taking a merchant card prevents it.",
    "The pot": "Anyone may bid, but the bid is void if they get a card. Only a tie at the top "
    "blocks the sale. It is sold even if empty, carries over, and scores for nobody. Its winner's "
    "orders can use only the cubes that the report showed in it.",
    "The last turn": "Later seats still claim, and a paid Rest is charged. The auctions are void.",
    "Hidden": "Only this turn's orders, and the order of the decks.",
}

GAME = Game(
    name="century-postal",
    title="Century: Spice Road by post",
    credit="Emerson Matsuuchi, 2017. Postal rules by Richard Smith, 2021",
    about="Century with sealed orders, bids for merchant cards, a Spice Pot and a turn cap.",
    players=(3, 5),
    rules=Rules,
    state=State,
    kinds=Move,
    endings=Ending,
    setup=turns.setup,
    list_moves=turns.list_moves,
    play_move=turns.play_move,
    score=turns.score,
    redeal=hidden.redeal,
    derive=derive,
    check=check.check,
    measure_game=measures.measure_game,
    measure_seat=measures.measure_seat,
    watch=measures.watch,
    items=items,
    figures=measures.FIGURES,
    tell_move=words.tell_move,
    tell_in_public=words.tell_in_public,
    tell_state=words.tell_state,
    round_name="turn",
    rulings=RULINGS,
    items_note=measures.ITEMS_NOTE,
)
