"""The `default` bot, which sets its aims by how the race stands."""

from sim.games.busy_bees import GAME
from sim.games.busy_bees.hives import SPACES
from sim.games.busy_bees.meadow import flight_paths, in_reach
from sim.games.busy_bees.rules import Rules
from sim.games.busy_bees.state import State, rival_of
from sim.kernel import Moves, Rng, bot, knob
from sim.kernel.bits import size
from strategies.busy_bees.choices import best_move
from strategies.busy_bees.knobs import WIN, Knobs
from strategies.busy_bees.pastures import look_around
from strategies.busy_bees.routine import is_routine, routine_move

USUAL_FLIGHT = 2


class Judgement(Knobs):
    urgency: float = knob(4.5, "What a flower gains in worth as a hive nears its end", 0, 8)
    brink: float = knob(1.0, "What the last flower gains besides", 0, 10)
    alarm: float = knob(13.8, "What it gains again when it is in reach", 0, 30)
    spite: float = knob(1.15, "The weight of the rival's pasture against its own", 0, 2)
    attack: float = knob(2.15, "The worth of a Hive Attack, in the rival's flowers", -1, 6)
    junk: float = knob(0.09, "The worth of collecting a flower that it does not want", -2, 1)
    swap: float = knob(-0.2, "The same, when its hive is full", -1, 1)
    content: float = knob(1.78, "The pasture that it would not leave", 0.5, 4)
    fly: float = knob(0.31, "The share of what its pasture lacks that a flight makes up", 0, 1.5)
    shove: float = knob(0.43, "The share of the rival's pasture that a flight spoils", 0, 1.5)
    replant: float = knob(0.51, "The share of a pasture that replanting makes or spoils", 0, 1.5)
    famine: float = knob(4.0, "What replanting gains when the meadow has no pollen at all", 0, 20)
    leap: float = knob(0.8, "The share of a pasture that a victor's Bee makes or spoils", 0, 2)
    thrift: float = knob(2.0, "What it charges itself for spending a Wild Battle", -1, 8)
    reserve: float = knob(3.0, "What it charges besides, divided by the number left", 0, 12)


@bot(GAME)
def default(state: State, rules: Rules, moves: Moves, knobs: Judgement, rng: Rng) -> int:
    """Builds while there is pollen in reach, and re-rolls for the best odds of a good play. It
    attacks with a triple, turns on a rival who is about to win, and battles only when it has more
    to gain than the rival has.
    """
    if is_routine(state):
        return routine_move(state, rules, moves)
    look_around(state, knobs)
    judge(state, rules, knobs)
    return best_move(state, rules, moves, knobs)


def judge(state: State, rules: Rules, knobs: Judgement) -> None:
    seat, rival, aims = state.to_move, rival_of(state.to_move), knobs.aims
    hive = state.players[seat].hive
    own_stake, rival_stake = stake(state, knobs, seat), stake(state, knobs, rival)
    aims.own_pasture, aims.rival_pasture = own_stake, knobs.spite * rival_stake
    aims.pollen = WIN if hive.right == SPACES - 1 else own_stake
    aims.junk = knobs.swap if hive.size == SPACES else knobs.junk

    aims.attack, aims.replant, own_prize = prizes(state, rules, knobs, seat, own_stake, rival_stake)
    _, _, rival_prize = prizes(state, rules, knobs, rival, rival_stake, own_stake)
    aims.battle = (own_prize - rival_prize) / 2
    aims.idle = min(aims.battle, 0.0)  # The rival will battle only if that favours the rival.
    charge = knobs.thrift + knobs.reserve / max(state.players[seat].wild_battles, 1)
    aims.wild_battle = aims.battle - charge

    theirs = knobs.outlooks[rival]
    _, landings = flight_paths(state.meadow, rival, USUAL_FLIGHT)
    can_shove = landings & ~theirs.trail[0] != 0
    shove = can_shove * knobs.shove * aims.rival_pasture * theirs.pasture
    aims.fly = max(knobs.fly * own_stake * lack(knobs, seat), shove)


def stake(state: State, knobs: Judgement, seat: int) -> float:
    """The worth of a seat's next flower."""
    missing = SPACES - state.players[seat].hive.right
    if missing > 1:
        return 1 + knobs.urgency / missing
    is_in_reach = in_reach(state.meadow, seat) & knobs.outlooks[seat].pollen != 0
    return 1 + knobs.urgency + knobs.brink + knobs.alarm * is_in_reach


def lack(knobs: Judgement, seat: int) -> float:
    return max(knobs.content - knobs.outlooks[seat].pasture, 0.0)


def prizes(
    state: State, rules: Rules, knobs: Judgement, seat: int, own_stake: float, rival_stake: float
) -> tuple[float, float, float]:
    """What a seat would gain by an attack, by replanting, and by rolling the Bee-Battle die."""
    rival = rival_of(seat)
    theirs = knobs.outlooks[rival]
    to_make, to_spoil = own_stake * lack(knobs, seat), rival_stake * theirs.pasture
    has_one_flower = size(in_reach(state.meadow, rival) & theirs.pollen) == 1
    attack = knobs.attack * rival_stake * (state.players[rival].hive.right > 0)
    replant = knobs.replant * max(to_make, to_spoil * has_one_flower)
    replant += knobs.famine * own_stake * (knobs.outlooks[seat].pollen == 0)
    leap = knobs.leap * max(to_make, to_spoil)
    rolls = rules.bee_faces * leap + rules.hive_faces * attack + rules.flower_faces * replant
    return attack, replant, rolls / (rules.bee_faces + rules.hive_faces + rules.flower_faces)
