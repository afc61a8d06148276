"""A Game of Ores: run a mining company, sell at prices that the dice move, and sabotage rivals."""

from sim.games.ores import check, derive, hidden, measures, turns, words
from sim.games.ores.rules import Rules
from sim.games.ores.state import Move, State
from sim.kernel import Game

RULINGS = {
    "Who starts": "Seat 1. Seats are numbered in the direction of play, which is the same in "
    "every phase.",
    "The map": "The ores and towns always lie as in places. The ten ores differ only in name.",
    "The free mine and road": "Each seat in turn places both, before anyone buys in turn 1. Free "
    "road that is not laid then is lost.",
    "Roads": "A segment starts from one of its builder's mines, or from a road that they may use. "
    "It may pass any site, and blocks nobody. Any town will do for selling. Once no site is "
    "open and all a player's mines are linked, they build no more.",
    "A mine with no road": "It produces, and its ore waits there until a road joins it to a town.",
    "Buying cards": "The buyer chooses the ability and the level, from what is left in the stack. "
    "Cards that are not played are kept.",
    "Targets": "Equipment goes on one's own mines, and sabotage on the others'. A mine takes any "
    "number of cards.",
    "Passing": "A player who passes is skipped until a sabotage card is played on them, or all "
    "have passed. The phase ends when all pass with no card played, so every card can be answered.",
    "Rounding": "Output is rounded to a tenth after each card, and halves go up. Where "
    "percentages are summed, it is each card's share of the base output that is rounded, and "
    "output stops at 0.",
    "Removing equipment": "The highest level goes first, and each card takes its percentage with "
    "it.",
    "Stalls": "A stall counts the turn in which it is played, and lasts its stated turns whatever "
    "card_effects says. Stalls on one mine add up.",
    "Defences": "They cover all their owner's mines, and work one at a time, the lowest level "
    "first. A blocked card is spent.",
    "The end": "Nobody extends a game. Only money counts, and tied players share the win.",
    "Hidden": "Which rival holds which card. Money is public, and so are the levels of the cards "
    "in each hand, and what is left in the stack.",
}

GAME = Game(
    name="ores",
    title="A Game of Ores",
    credit="Zanzetkuken The Great",
    about="Run a mining company, sell at prices that the dice move, and sabotage your rivals.",
    players=(2, 6),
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
    goods=measures.goods,
    items=measures.items,
    figures=measures.FIGURES,
    tell_move=words.tell_move,
    tell_in_public=words.tell_in_public,
    tell_state=words.tell_state,
    round_name="turn",
    score_unit="money",
    rulings=RULINGS,
    market_note=measures.MARKET_NOTE,
    items_note=measures.ITEMS_NOTE,
)
