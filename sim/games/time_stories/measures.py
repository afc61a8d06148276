"""What is noted of a game: its own columns and figures. Run 3 stands for the rule `beacon_run`."""

from sim.games.time_stories.rules import Rules
from sim.games.time_stories.runs import has_won
from sim.games.time_stories.state import State
from sim.kernel import Breakdown, column

FIGURES = (
    Breakdown("The run that wins the mission", "won_in_run", note="0 is a mission given up."),
    Breakdown(
        "Wins by the length of the chain of steps",
        "steps",
        "win",
        "Missions are accepted by the time that their route takes, so longer chains have quicker "
        "steps.",
    ),
    Breakdown("Runs by the number of locations", "locations", "rounds"),
)


class GameColumns:
    won_in_run: int = column("The run that won the mission, or 0")
    locations: int = column("Locations in the mission")
    steps: int = column("Needed steps before the final test")
    route: float = column("TU that an informed team should need")
    time_used: int = column("TU used in all runs")
    team_life_lost: int = column("Life lost by the team in all runs")
    reached_run_3: bool = column("The team reached the beacons' run")
    won_run_3: bool = column("The team won in the beacons' run")
    known_before_run_3: int = column("Cards known as the beacons' run began")
    arrivals_in_run_3: int = column("Locations opened in the beacons' run")
    time_in_run_3: int = column("TU used in the beacons' run")
    trapped_in_run_3: int = column("TU that cards took outright in the beacons' run")
    life_in_run_3: int = column("Life lost in the beacons' run")
    beacons_used: int = column("Beacons used")
    cards_shown: int = column("Unknown cards that beacons showed")


class SeatColumns:
    rolls: int = column("Rolls for tests")
    life_lost: int = column("Life lost")
    deaths: int = column("Deaths of hosts")


def measure_game(state: State, rules: Rules, row: GameColumns) -> None:
    mission, third = state.mission, state.runs[rules.beacon_run - 1]
    row.won_in_run = state.round if has_won(state) else 0
    row.locations, row.steps, row.route = mission.locations, mission.steps, mission.route
    row.time_used = row.team_life_lost = 0
    for run in range(state.round):
        row.time_used += state.runs[run].time_used
        row.team_life_lost += state.runs[run].life_lost
    row.reached_run_3 = state.round >= rules.beacon_run
    row.won_run_3 = row.won_in_run == rules.beacon_run
    row.known_before_run_3, row.arrivals_in_run_3 = third.known_before, third.arrivals
    row.time_in_run_3, row.trapped_in_run_3 = third.time_used, third.time_trapped
    row.life_in_run_3 = third.life_lost
    row.beacons_used, row.cards_shown = state.beacons_used, state.cards_shown


def measure_seat(state: State, rules: Rules, seat: int, row: SeatColumns) -> None:
    ledger = state.ledgers[seat]
    row.rolls, row.life_lost, row.deaths = ledger.rolls, ledger.life_lost, ledger.deaths
