"""Century's merchant cards, ranked by what each does for a seat that is given it."""

from typing import Any

import sim
from sim import Estimate

GAME = "century"
QUESTION = "Which merchant cards win games?"
GAMES = 2000  # For each card.
ENDS = 3  # The cards named at each end of the ranking.


def study(**options: Any) -> sim.Findings:
    lab = sim.Study(GAME, QUESTION, **{"games": GAMES} | options)
    cards = lab.run("cards", bots=["default"], games=1, trace=1).items["item"].cat.categories
    gifts = {card: {"rules": {"gift@1": row}} for row, card in enumerate(cards, 1)}
    run = lab.run("gifts", bots=["default"], trace=0, variants={"no gift": {}} | gifts)
    rows = run.compare("win").query("seat == 1").sort_values("difference", ascending=False)
    gains = {row.variant: Estimate(row.difference, row.low, row.high) for row in rows.itertuples()}

    for rank, (card, gain) in enumerate(gains.items(), 1):
        if rank <= ENDS or rank > len(gains) - ENDS:
            answer = (
                f"{card} ranks {rank} of {len(gains)}: it adds {100 * gain} points of win rate."
            )
            lab.find(QUESTION, answer, gain, run, "the win rate that it adds")
    points = {card: 100 * gain for card, gain in gains.items()}
    label = "Points of win rate that seat 1 gains by starting with the card"
    lab.show(QUESTION, "The merchant cards, best first", {"": points}, label=label)
    lab.note(
        QUESTION,
        "These are effects: the same games are played with and without the gift, which is free "
        "and leaves the deck. The intervals hold for all the cards at once. Cards whose intervals "
        "overlap may rank either way.",
    )
    return lab.finish()
