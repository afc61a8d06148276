"""Has `mcts` judge the moves that a network likes best, so that it can learn from the search.

This is expert iteration (Anthony, Tian and Barber, 2017). The search's imagined games are short:
the base bot plays them, and the network that is being trained says how they stand at the end.
"""

from typing import Annotated, Any

from sim.engine.bridge import NO_PICK, Learned, Operation
from sim.engine.lineup import Player, record_of
from sim.engine.match import Match
from sim.engine.mcts import Candidate, Search, search
from sim.engine.rollout_bot import INSTINCT
from sim.kernel.chance import Rng, keyed, start
from sim.kernel.game import GAME_OVER, Bot, Game, kept_apart
from sim.kernel.moves import Moves, is_offered, offer_if
from sim.learning.episodes import LISTING_COST, LONG_LIST, Episodes, call_bot, memory_of
from sim.learning.model import Model, Workspace, model_at
from sim.learning.network import forget
from sim.learning.policy import (
    look_at,
    observe,
    operate,
    own_workspace,
    renew,
    sample,
    soften,
    worth,
)
from sim.learning.vectors import address_of, copy_memory, record_at
from sim.records.declarations import declared
from sim.records.operations import layout, new
from sim.records.slots import slot_of

RIVALS = 3  # Moves that are tried beside the base bot's pick.
HORIZON, ESTIMATES_EVERY = 24, 3  # Moves of an imagined game; and decisions of a seat in it.
SIMULATIONS = 12  # A brief search of many positions teaches more than a long one of a few.
HEAT = 3.0  # Of the draw of those moves.
CANDIDATE_BYTES = layout(Candidate).itemsize


class Teacher:
    address: int  # 0 for none.
    knobs: int  # An address, as are the three places among them that follow.
    instinct: int  # The memory with which the rollout bot starts in the mover's seat,
    base: int  # and the base bot's part of that.
    candidates: int
    shortlist: Moves
    errors: Annotated[list[float], RIVALS + 1]


candidate_at, learned_at = record_at(Candidate), record_at(Learned)


def choose(state: Any, rules: Any, moves: Moves, knobs: Search, rng: Rng) -> int:
    """This is the bot `mcts`, word for word, so the two share a build."""
    return search(state, rules, moves, knobs, rng)


SEARCHER = Bot(choose)


def estimate(state: Rng, rules: Rng, moves: Moves, knobs: Learned, rng: Rng) -> int:
    """Play the base bot's pick, and now and then tell the search how the game looks after it."""
    model, notes, space = model_at(knobs.models[0]), knobs.notes, own_workspace()
    notes.decisions += 1
    space.bridge, space.rules = knobs.bridge, address_of(rules)
    space.work += (LISTING_COST + space.move_cost) * min(moves.count, LONG_LIST)
    is_due = notes.decisions % ESTIMATES_EVERY == 0 and model.win_share > 0
    if is_due and is_offered(moves, notes.pick):
        copy_memory(address_of(space.after), address_of(state), model.state_words)
        viewer = space.after[0]
        start(space.rng, keyed(rng.ready, 0))
        renew(model, space.luck, space.rng)
        operate(space, Operation.PLAY, notes.pick, space.after, space.luck)
        forget(model, space.sight)
        observe(model, space, space.sight, viewer, space.after, notes.pick)
        look_at(model, space, space.sight, viewer, NO_PICK, space.look)
        win = space.order.wins[viewer] if space.after[0] == GAME_OVER else space.look.win
        notes.outlook = 1 + int(1000 * win)
    return notes.pick


def searcher(game: Game, student: Player) -> Player:
    """Give the search, under the student's ban."""
    knobs = new(Search)
    for name in ("exploration", "caution", "horizon"):
        knobs[name] = declared(Search)[name].default
    knobs["simulations"] = SIMULATIONS
    if game.goal != "points":  # The search has no use for an estimate of points.
        knobs["horizon"] = HORIZON
    return student._replace(bot=SEARCHER, knobs=knobs, rollout=student, base=None, brain=None)


def seat_teacher(teacher: Any, match: Match) -> Any:
    """Give a teacher knobs of its own, which the caller must keep for as long as it is used."""
    (player,), line_up = match.players, match.line_up
    knobs = new(match.builds.compiled.records[SEARCHER])
    teacher.address, teacher.knobs = line_up.addresses[0], knobs.ctypes.data
    knobs.view("i8")[: line_up.words[0]] = line_up.knobs[0]
    teacher.instinct = knobs["memories"][0, INSTINCT].ctypes.data
    assert player.rollout
    teacher.base = teacher.instinct + 8 * slot_of(record_of(player.rollout)).places["base"][0]
    teacher.candidates = knobs["workspace"]["candidates"].ctypes.data
    return knobs


@kept_apart
def consult(model: Model, teacher: Teacher, run: Episodes, pick: int) -> int:
    """Search the moves that have just been weighed, and give how many were tried.

    Each one's error is what it gained on their mean, less what was expected, over all its worlds.
    """
    space, game, shortlist = run.space, run.game, teacher.shortlist
    draw_shortlist(space, shortlist, pick)
    copy_memory(teacher.base, memory_of(run, game, game.state[0]), run.base.words)
    learned_at(teacher.instinct).notes.decisions = -1  # So it shows the search that it estimates.
    usual = candidate_of(teacher, 0)
    usual.worlds = 0  # It stays so if the search rests, as it does in a game that stalls.
    call_bot(space, teacher.address, address_of(game.state), shortlist, teacher.knobs, space.rng)
    if usual.worlds == 0:
        return 0
    scale = 1.0 if model.win_share > 0 else model.spread
    total, rollouts, par = 0.0, 0, worth_of(model, space, usual.move)
    for index in range(shortlist.count):
        candidate = candidate_of(teacher, index)
        expected = candidate.worlds * (worth_of(model, space, candidate.move) - par)
        teacher.errors[index] = candidate.gain / scale - expected
        total, rollouts = total + teacher.errors[index], rollouts + candidate.worlds
    for index in range(shortlist.count):
        teacher.errors[index] -= total * candidate_of(teacher, index).worlds / rollouts
    return shortlist.count


def candidate_of(teacher: Teacher, index: int) -> Any:
    return candidate_at(teacher.candidates + index * CANDIDATE_BYTES)


def worth_of(model: Model, space: Workspace, move: int) -> float:
    option = space.options[place_of(space, move)]
    return worth(model, option.win, option.lead)


def draw_shortlist(space: Workspace, shortlist: Moves, pick: int) -> None:
    """List the pick and some of the likelier moves, in the order in which the game offers them."""
    soften(space, HEAT)
    space.options[place_of(space, pick)].chance = shortlist.count = 0
    for _ in range(min(RIVALS, space.moves.count - 1)):
        space.options[sample(space)].chance = 0
    for place in range(space.moves.count):
        offer_if(space.options[place].chance == 0, shortlist, space.moves.move[place])


def place_of(space: Workspace, move: int) -> int:
    place = 0
    while space.moves.move[place] != move:
        place += 1
    return place
