"""The Bee-Battle: both players draft until one has more dice alike, and that one rolls a prize."""

from sim.games.busy_bees.drafts import start_draft
from sim.games.busy_bees.rules import Rules
from sim.games.busy_bees.state import Phase, State, alike, rival_of
from sim.kernel import Luck, Rng, below


def start_battle(state: State, rules: Rules, luck: Luck) -> None:
    """Ruling: the player whose turn it is drafts first."""
    state.phase, state.turn.has_battled, state.turn.was_tied = Phase.BATTLING, True, False
    start_draft(state, rules, state.turn.seat, luck)


def end_battle_draft(state: State, rules: Rules, luck: Luck) -> None:
    seat, rival = state.to_move, rival_of(state.to_move)
    both_have_drafted = seat != state.turn.seat
    lead = alike(state, rules, seat) - alike(state, rules, rival)
    if both_have_drafted and lead != 0:
        state.to_move = seat if lead > 0 else rival
        state.players[state.to_move].ledger.battles_won += 1
        roll_battle_die(state, rules, luck.seat[state.to_move])
    else:
        state.turn.was_tied = both_have_drafted
        start_draft(state, rules, rival, luck)


def roll_battle_die(state: State, rules: Rules, rng: Rng) -> None:
    face = below(rng, rules.bee_faces + rules.hive_faces + rules.flower_faces)
    if face < rules.bee_faces:
        state.phase = Phase.MOVING_A_BEE
    elif face < rules.bee_faces + rules.hive_faces:
        state.phase = Phase.TAKING
    else:
        state.phase = Phase.UPROOTING
