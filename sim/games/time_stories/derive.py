"""What follows from the component tables. This is ordinary Python, run once for a set of rules."""

from collections.abc import Sequence

import numpy as np

from sim.games.time_stories.rules import (
    MOST_COPIES,
    MOST_TOOLS,
    SIDES,
    SKILLS,
    Face,
    Pile,
    Rules,
    Sort,
)
from sim.games.time_stories.state import FIRST_TOOL
from sim.kernel import InputError
from sim.kernel.bits import set_of

RANGES = [
    *((f"fewest_{what}", f"most_{what}") for what in ("locations", "open", "steps", "kept")),
    ("shortest_route", "longest_route"),
    ("most_open", "fewest_locations"),
]
STACKS = 3  # The board has room for so many under a card.
LUCKY, UNLUCKY = 0.8, 1.2  # How far a route can be counted on to stray from the usual.


def derive(rules: Rules) -> None:
    rules.agents = rules.two_player_hosts if rules.players == 2 else rules.players
    refuse_unplayable(rules)
    faces, sizes = rules.cards[: rules.cards_count], rules.sizes[: rules.sizes_count]
    for face in faces:
        face.shields = face.normal + face.skulls + face.clocks + face.hearts
        refuse_bad_face(face)
        face.effort = effort_of(rules, face)
    for sort in Sort:
        copies = [face.copies * (face.sort == sort) for face in faces]
        heap(rules.piles[sort], copies, f"cards of the sort {sort.name.lower()}")
    heap(rules.size_pile, [own.copies for own in sizes], "sizes")
    for skill in range(SKILLS):
        rules.tools_for[skill] = set_of(range(FIRST_TOOL + skill, FIRST_TOOL + MOST_TOOLS, SKILLS))
    rules.usual_journey = sum(side.time for side in rules.captain_die) / SIDES
    cards = sum(own.cards * own.copies for own in sizes) / rules.size_pile.count
    rules.usual_size = cards * (1 - rules.sealed_share)
    refuse_impossible_missions(rules, cards)


def heap(pile: Pile, copies: Sequence[int], what: str) -> None:
    rows = [row for row, count in enumerate(copies) for _ in range(count)]
    if not 0 < len(rows) <= MOST_COPIES:
        raise InputError(f"the {what} have {len(rows)} copies in all, and need 1 to {MOST_COPIES}")
    pile.count, pile.rows[: len(rows)] = len(rows), rows


def effort_of(rules: Rules, face: Face) -> float:
    """Each roll but the last is counted as paying for the time shields."""
    hosts = rules.hosts[: rules.hosts_count]
    dice = max(round(sum(host.dice[face.skill] for host in hosts) / len(hosts)), 1)
    time = rolls_needed(rules, dice * rules.agents, face.shields)
    if face.clocks:
        time += face.clocks * (rolls_needed(rules, dice, face.shields) - 1)
    return round(time, 3)


def rolls_needed(rules: Rules, dice: int, shields: int) -> float:
    """How often so many dice must be rolled, on average, to remove so many shields."""
    if shields == 0:
        return 0.0
    die, chance = np.bincount([side.hits for side in rules.action_die]) / SIDES, np.ones(1)
    for _ in range(dice):
        chance = np.convolve(chance, die)
    rolls = [0.0]
    for left in range(1, shields + 1):
        after = sum(chance[hits] * rolls[left - hits] for hits in range(1, min(left, len(chance))))
        rolls.append((1 + after) / (1 - chance[0]))
    return rolls[-1]


def refuse_unplayable(rules: Rules) -> None:
    for low, high in RANGES:
        if getattr(rules, low) > getattr(rules, high):
            raise InputError(
                f"{low} is {getattr(rules, low)}, and cannot be more than {high}, "
                f"which is {getattr(rules, high)}"
            )
    if rules.useful_share + rules.test_share + rules.trap_share > 1 + 1e-9:
        raise InputError("useful_share, test_share and trap_share add up to more than 1")
    if rules.hosts_count < rules.agents:
        raise InputError(f"hosts has {rules.hosts_count} rows, and the team needs {rules.agents}")
    if not any(side.hits for side in rules.action_die):
        raise InputError("action_die needs a side with a hit")


def refuse_bad_face(face: Face) -> None:
    stacks = sum(count > 0 for count in (face.normal, face.skulls, face.clocks, face.hearts))
    is_test = face.locked or face.sort in (Sort.TEST, Sort.FINAL)
    faults = {
        f"has more than {STACKS} stacks of shields": stacks > STACKS,
        "is a test or is locked, and so needs a shield": is_test and stacks == 0,
        "has shields, which only a test, trap or final may": stacks > 0
        and face.sort in (Sort.FIND, Sort.AID, Sort.EMPTY),
        "ends the run, which only a trap may": face.fails and face.sort != Sort.TRAP,
    }
    for fault, holds in faults.items():
        if holds:
            raise InputError(f'cards: "{face.name}" {fault}')


def refuse_impossible_missions(rules: Rules, usual_cards: float) -> None:
    doors = rules.fewest_locations - rules.most_open + rules.tokens
    if rules.fewest_steps > doors:
        raise InputError(
            f"fewest_steps is {rules.fewest_steps}, but a mission may have only {doors} plan cards "
            "and tokens to find. Add locations or tokens"
        )
    keys = doors + rules.riddles + rules.tools + 1
    if keys > rules.fewest_locations * usual_cards:
        raise InputError(f"a mission has too few cards to hide {keys} things on. Add locations")

    def usual_effort(sort: Sort) -> float:
        pile = rules.piles[sort]
        return sum(rules.cards[row].effort for row in pile.rows[: pile.count]) / pile.count

    tested = rules.test_share / (rules.test_share + rules.useful_share)
    step = rules.usual_journey + tested * usual_effort(Sort.TEST)
    last = rules.usual_journey + usual_effort(Sort.FINAL)
    least, most = (steps * step + last for steps in (rules.fewest_steps, rules.most_steps))
    if rules.longest_route < LUCKY * least or rules.shortest_route > UNLUCKY * most:
        raise InputError(
            f"{rules.fewest_steps} to {rules.most_steps} steps take about {least:.0f} to "
            f"{most:.0f} TU, which is far from shortest_route and longest_route "
            f"({rules.shortest_route:g} to {rules.longest_route:g}). Change the steps or the routes"
        )
