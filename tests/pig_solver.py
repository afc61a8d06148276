"""Exact win rates in Pig, from the rules alone. It shares no code with the simulator.

A policy is the chance of holding on a turn total. With such policies the seats do not affect one
another, so each has its own distribution of turns needed, and the first to finish wins.
"""

import numpy as np


def hold_at(total):
    return lambda turn_total: float(turn_total >= total)


def at_random(turn_total):
    return 0.5


def one_turn(policy, target, sides):
    """The chance of going from each score to each other in one turn. `target` stands for a win."""
    step = np.zeros((target + 1, target + 1))
    step[target, target] = 1
    for score in range(target):
        reached = np.zeros(target + sides)
        reached[score] = 1
        for total in range(score, target):
            holds = policy(total - score)
            step[score, total] += reached[total] * holds
            each_face = reached[total] * (1 - holds) / sides
            step[score, score] += each_face
            reached[total + 2 : total + sides + 1] += each_face
        step[score, target] += reached[target:].sum()
    return step


def win_rates(policies, target=100, sides=6, head_start=0):
    steps = [one_turn(policy, target, sides) for policy in policies]
    scores = [np.eye(target + 1)[head_start if seat else 0] for seat in range(len(policies))]
    wins = np.zeros(len(policies))
    while wins.sum() < 1 - 1e-11:
        for seat, step in enumerate(steps):
            others_playing = np.prod([1 - s[target] for n, s in enumerate(scores) if n != seat])
            before, scores[seat] = scores[seat][target], scores[seat] @ step
            wins[seat] += (scores[seat][target] - before) * others_playing
    return wins
