"""TulpenMania: bid for first pick of each week's tulips, and pay your rivals for the privilege."""

from sim.games.tulpenmania import check, derive, hidden, measures, turns, weeks, words
from sim.games.tulpenmania.rules import Rules
from sim.games.tulpenmania.state import Ending, Move, State
from sim.kernel import Game

RULINGS = {
    "Who starts": "Seat 1 makes the first opening bid.",
    "The opening": "Starting hands are free, and dealt one card at a time. Opening bids may use "
    "all four contracts, and come before week 1.",
    "Equal bids": "Only totals above zero must differ, and a total may jump over a rival's.",
    "Token supply": "Placing comes before reclaiming, so a player's supply can run out.",
    "No token on the mature contract": "Everyone may only bid, in seat order, and the following "
    "week is the last.",
    "The pile": "It runs out when its last card is drawn. The first of the two endings stands.",
    "A turn": "A card may be drawn, planted and sold in one turn. A bidder who walks away keeps "
    "what they were paid.",
    "Die faces": "R, Y, B, W, Br and M are six regular tulips. None is wild.",
    "A batch": "Any number of one's planted tulips of one kind, all at the price found before "
    "the sale.",
    "Money": "Public and never negative. Drawing needs the cash. The bank is endless. Unsold "
    "tulips are worth nothing. Tied players share the win.",
    "Hidden": "The faces of other players' cards, and both piles but for the face-up futures card "
    "and the top exotic card's back.",
}

GAME = Game(
    name="tulpenmania",
    title="TulpenMania",
    credit="Richard James and Brad Phillips, 2011",
    about="Bid for first pick of each week's tulips, and pay your rivals for the privilege.",
    players=(2, 4),
    rules=Rules,
    state=State,
    kinds=Move,
    endings=Ending,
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
    goods=measures.goods,
    items=measures.items,
    tell_move=words.tell_move,
    tell_in_public=words.tell_move,  # It never names a card that is drawn.
    tell_steps={weeks.begin_week: words.tell_first_dice},
    tell_state=words.tell_state,
    round_name="week",
    score_unit="thousand guilders",
    rulings=RULINGS,
    market_note=measures.MARKET_NOTE,
    items_note=measures.ITEMS_NOTE,
)
