"""How a trained player chooses its move. It looks only at a redealt copy, on luck of its own."""

import math
from typing import Any

import numpy as np

from sim.engine.bridge import NO_PICK, Learned, Operation
from sim.jit.intrinsics import own_heap
from sim.jit.translate import heap
from sim.kernel.chance import Rng, below, keyed, next_bits, start, uniform
from sim.kernel.game import GAME_OVER, kept_apart
from sim.kernel.moves import Moves, is_offered, kind_of
from sim.learning.model import (
    CACHE_LINE,
    DRAWS,
    LAST_KIND,
    LEADS,
    POINTS,
    VIEWER,
    Look,
    Method,
    Model,
    Sight,
    Streams,
    Workspace,
    model_at,
    workspace_at,
)
from sim.learning.network import (
    MOVE_COST,
    both_layers,
    describe,
    forget,
    forward,
    liking,
    list_inputs,
    see,
    summed,
)
from sim.learning.vectors import address_of, call, copy_memory, exp, write
from sim.records.operations import copy_record

PICK_BONUS = 2.0  # The base bot's head start, in logits, between two moves.
LIKELY = 0.6  # The chance of winning above which it looks for a move that wins at once.
SURE = 24  # Deals and throws in all of which such a move must win.
TRIMMED = 0.1  # A move whose chance is under this share of the best one's is left from exploring.
COOL = 0.25  # Its heat where nothing is hidden, so that it has no need to mix its moves.
COLD = 0.001  # Its heat in the method BRANCHES, whose logits are gains and not chances.
RESTLESS = 0.3  # The chance of a random move, once a game has stalled.
REDEAL_COST = 200  # The most work that a redeal is taken to be.
UNKNOWN, FAINT = -1, 1e-12  # A position that a table lacks, and the chance of a move that it shuns.


def own_workspace() -> Workspace:
    """Give the room in which this thread's learned bots think."""
    after_heap = address_of(own_heap()) + 8 * heap.WORDS
    space: Workspace = workspace_at((after_heap + CACHE_LINE) & -CACHE_LINE)
    return space


def choose(state: Rng, rules: Rng, moves: Moves, knobs: Learned, rng: Rng) -> int:
    """Choose as a bot does. The state and rules may be any game's, so their class is a dummy."""
    model, pick = model_at(knobs.models[knobs.notes.copy]), knobs.notes.pick
    space = own_workspace()
    space.bridge, space.rules = knobs.bridge, address_of(rules)
    knobs.notes.decisions += 1
    # It draws nothing from the seat's stream, which is the base bot's.
    start(space.rng, keyed(rng.ready, knobs.notes.decisions))
    if model.method == Method.BASE:
        return pick
    copy_memory(address_of(space.moves), address_of(moves), moves.count + 1)
    imagine(model, space, address_of(state))
    viewer = space.world[0]
    if model.method == Method.TABLE:
        look_up(model, space, moves)
    else:
        forget(model, space.sight)  # So its choice owes nothing to an earlier one's rounding.
        observe(model, space, space.sight, viewer, space.world, 0)
        weigh(model, space, space.sight, pick, space.look)
        soften(space, COLD if model.method == Method.BRANCHES else 1.0 if model.hides else COOL)
        trim(space)
    chosen = sample(space)
    expected = space.options[chosen].win
    knobs.notes.outlook = 0 if model.method == Method.TABLE else 1 + int(1000 * expected)
    if expected > LIKELY and model.win_share > 0:
        for place in range(moves.count):
            if surely_wins(model, space, viewer, moves.move[(chosen + place) % moves.count]):
                return moves.move[(chosen + place) % moves.count]
    if knobs.notes.decisions * model.players > model.longest and uniform(space.rng) < RESTLESS:
        return pick if is_offered(moves, pick) else moves.move[below(space.rng, moves.count)]
    return moves.move[chosen]


@kept_apart
def operate(
    space: Workspace, operation: Operation, argument: int, words: Any, luck: Streams
) -> None:
    """Have the game do one thing to a state."""
    space.order.operation, space.order.argument = operation, argument
    moves, order = address_of(space.moves), address_of(space.order)
    call(space.bridge, address_of(words), space.rules, moves, order, address_of(luck))
    space.work += space.call_cost


def copy_state(model: Model, target: Any, source: Any) -> None:
    copy_memory(address_of(target), address_of(source), model.state_words)


@kept_apart
def renew(model: Model, luck: Streams, rng: Rng) -> None:
    for stream in range(model.players + 1):
        start(luck.rngs[stream], next_bits(rng))


def redeal(model: Model, space: Workspace, viewer: int, words: Any, key: Any) -> None:
    if model.hides:
        start(space.luck.rngs[0], key)
        operate(space, Operation.REDEAL, viewer, words, space.luck)
        space.work += min(model.state_words // 2, REDEAL_COST)


def imagine(model: Model, space: Workspace, state: int) -> None:
    """Put in `space.world` the state at an address, with all that its mover cannot see redealt."""
    copy_memory(address_of(space.world), state, model.state_words)
    space.work += model.state_words // 8
    redeal(model, space, space.world[0], space.world, next_bits(space.rng))


@kept_apart
def add_scores(model: Model, space: Workspace, viewer: int, words: Any, last_move: int) -> None:
    """Score a state, and fill in the words that follow it."""
    operate(space, Operation.SCORE, 0, words, space.luck)
    extra, points = model.state_words, space.order.points
    best = second = -1e18 if model.players > 1 else 0.0
    for seat in range(model.players):
        best, second = max(best, points[seat]), max(second, min(best, points[seat]))
    for seat in range(model.players):
        words[extra + POINTS + seat] = whole(points[seat])
        words[extra + LEADS + seat] = whole(
            points[seat] - (second if points[seat] == best else best)
        )
    words[extra + VIEWER], words[extra + LAST_KIND] = viewer, kind_of(last_move)


def whole(points: float) -> int:
    return int(min(max(points, -1e12), 1e12))


def raw_lead(model: Model, space: Workspace, viewer: int) -> float:
    """Give a side's mean points less its rivals', or a seat's own where points are the goal."""
    order, ours, theirs, partners = space.order, 0.0, 0.0, 0
    for seat in range(model.players):
        if order.sides[seat] == order.sides[viewer]:
            ours, partners = ours + order.points[seat], partners + 1
        else:
            theirs += order.points[seat]
    rivals = theirs / max(model.players - partners, 1) if model.win_share > 0 else 0.0
    return min(max(ours / partners - rivals, -1e12), 1e12)


@kept_apart
def lead_of(model: Model, space: Workspace, viewer: int) -> float:
    """Give the lead in the state that was last scored, on a scale on which 1 is a usual one."""
    limit = 3.0 if model.win_share > 0 else 30.0  # A vast lead is no better than a safe one.
    return min(max((raw_lead(model, space, viewer) - model.centre) / model.spread, -limit), limit)


def worth(model: Model, win: float, lead: float) -> float:
    return model.win_share * win + model.lead_share * lead


@kept_apart
def observe(
    model: Model, space: Workspace, sight: Sight, viewer: int, words: Any, last_move: int
) -> None:
    add_scores(model, space, viewer, words, last_move)
    see(model, space, sight, viewer, words)


def look_at(
    model: Model, space: Workspace, sight: Sight, viewer: int, pick: int, look: Look
) -> None:
    """Run the network on the state that was last observed."""
    forward(model, space, sight.total, pick, look)
    look.lead += lead_of(model, space, viewer)  # The network need only learn what is to come.


def looks_ahead(model: Model) -> bool:
    return model.method == Method.VALUE or model.method == Method.SEARCH


@kept_apart
def weigh(model: Model, space: Workspace, sight: Sight, pick: int, look: Look) -> None:
    """Give each move in `space.world`, which was last observed, its logit and its expectations."""
    viewer, moves = space.world[0], space.moves
    if looks_ahead(model):
        stratify(model, space)
    else:
        look_at(model, space, sight, viewer, pick, look)
    for place in range(moves.count):
        option, move = space.options[place], moves.move[place]
        if looks_ahead(model):
            try_move(model, space, sight, viewer, place)
            option.logit = model.sharpness * worth(model, option.win, option.lead)
        else:
            describe(option, move, pick)
            option.win, option.lead = look.win, look.lead
            option.logit = liking(model, both_layers(look), option, pick)
            space.work += MOVE_COST
        if move == pick:  # Its head start grows about as the logarithm of the number of rivals.
            option.logit += model.trust * (
                PICK_BONUS + 3 * math.sqrt(math.sqrt(moves.count - 1)) - 3
            )


def stratify(model: Model, space: Workspace) -> None:
    """Make the luck that every move will meet. Each stream's first draws cover its range evenly."""
    offset = uniform(space.rng)
    for draw in range(DRAWS):
        renew(model, space.lucks[draw], space.rng)
        for stream in range(model.players + 1):
            share = (draw + offset) / DRAWS
            space.lucks[draw].rngs[stream].ready = np.uint64(int(share * 2.0**52)) << np.uint64(12)


def has_drawn(model: Model, luck: Streams, before: Streams) -> bool:
    is_changed = False
    for stream in range(model.players + 1):
        is_changed |= luck.rngs[stream].counter != before.rngs[stream].counter
    return is_changed


def imagine_move(model: Model, space: Workspace, move: int, draw: int) -> None:
    """Put in `space.after` the position that a move leads to, on one draw of luck."""
    copy_state(model, space.after, space.world)
    copy_record(space.luck, space.lucks[draw])
    space.work += model.state_words // 8
    operate(space, Operation.PLAY, move, space.after, space.luck)


def try_move(model: Model, space: Workspace, sight: Sight, viewer: int, place: int) -> None:
    """Average the network's view of the position after a move, over its luck if it uses any."""
    move, look, win, lead, tries = space.moves.move[place], space.look, 0.0, 0.0, 0
    while tries < DRAWS:
        imagine_move(model, space, move, tries)
        is_lucky, tries = has_drawn(model, space.luck, space.lucks[tries]), tries + 1
        add_scores(model, space, viewer, space.after, move)
        lead += lead_of(model, space, viewer)
        if space.after[0] == GAME_OVER:
            win += space.order.wins[viewer]
        else:
            list_inputs(model, space, sight, viewer, space.after)
            write(look.lower, summed(model, space, sight))
            forward(model, space, look.lower, NO_PICK, look)
            win, lead = win + look.win, lead + look.lead
        if not is_lucky:
            break
    space.options[place].win, space.options[place].lead = win / tries, lead / tries


@kept_apart
def soften(space: Workspace, heat: float) -> None:
    """Turn the moves' logits into chances that add up to 1."""
    top, total = -1e300, 0.0
    for place in range(space.moves.count):
        top = max(top, space.options[place].logit)
    for place in range(space.moves.count):
        space.options[place].chance = exp((space.options[place].logit - top) / heat)
        total += space.options[place].chance
    for place in range(space.moves.count):
        space.options[place].chance /= total


def trim(space: Workspace) -> None:
    top = 0.0
    for place in range(space.moves.count):
        top = max(top, space.options[place].chance)
    for place in range(space.moves.count):
        space.options[place].chance *= space.options[place].chance >= TRIMMED * top


def sample(space: Workspace) -> int:
    """Draw a move's place by the options' chances, which need not add up to 1."""
    total, chosen = 0.0, 0
    for place in range(space.moves.count):
        total += space.options[place].chance
    left = total * uniform(space.rng)
    for place in range(space.moves.count):
        if left >= 0 and space.options[place].chance > 0:
            chosen = place
        left -= space.options[place].chance
    return chosen


@kept_apart
def surely_wins(model: Model, space: Workspace, viewer: int, move: int) -> bool:
    """Tell whether a move ends the game in a whole win, however the hidden things and dice fall."""
    for _ in range(SURE):
        copy_state(model, space.after, space.world)
        redeal(model, space, viewer, space.after, next_bits(space.rng))
        renew(model, space.luck, space.rng)
        operate(space, Operation.PLAY, move, space.after, space.luck)
        if space.after[0] != GAME_OVER:
            return False
        operate(space, Operation.SCORE, 0, space.after, space.luck)
        if space.order.wins[viewer] < 1:
            return False
    return True


# The method TABLE.


def digest(model: Model, words: Any, key: Any) -> Any:
    for word in range(model.state_words):
        key = (key ^ key >> np.uint64(29) ^ np.uint64(words[word])) * np.uint64(0x2545F4914F6CDD1D)
    return key


@kept_apart
def view_key(model: Model, space: Workspace) -> int:
    """Hash `space.world` as its mover sees it, with its legal moves.

    A second redeal, with fixed luck, gives one state for all that look alike. The first, with fresh
    luck, has made sure that nothing hidden shows through.
    """
    redeal(model, space, space.world[0], space.world, np.uint64(0))
    key = digest(model, space.world, np.uint64(1))
    for place in range(space.moves.count):
        key = keyed(key, space.moves.move[place])
    return int(np.int64(key))


def chances_at(model: Model, space: Workspace) -> int:
    """Give the place in the table of the chances of `space.moves`, or UNKNOWN."""
    key, low, high = view_key(model, space), 0, model.view_count
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if model.views[middle] < key else (low, middle)
    first = model.first_chance[low]
    is_known = low < model.view_count and model.views[low] == key
    is_known = is_known and model.first_chance[low + 1] - first == space.moves.count
    return first if is_known else UNKNOWN


def look_up(model: Model, space: Workspace, moves: Moves) -> None:
    """Give the moves their chances from the table. In a position that it lacks, all are alike.

    Under a ban that it was not trained for, it looks the position up with all its legal moves.
    """
    first = chances_at(model, space)
    if first == UNKNOWN:
        operate(space, Operation.LIST, 0, space.world, space.luck)
        first = chances_at(model, space)
    listed = 0
    for place in range(moves.count):
        while listed < space.moves.count and space.moves.move[listed] != moves.move[place]:
            listed += 1
        is_known = first != UNKNOWN and listed < space.moves.count
        space.options[place].chance = FAINT + (model.chances[first + listed] if is_known else 0)
        space.options[place].win = 1.0  # So it always looks for a win at once.
    copy_memory(address_of(space.moves), address_of(moves), moves.count + 1)
