"""The Special Reward of T.I.M.E Stories: the same teams with and without beacons in run 3.

Every mission is generated, so the answers are for missions of this shape, not for a published one.
"""

from typing import Any

import numpy as np
import pandas as pd

import sim
from sim import Estimate

GAME = "time-stories"
QUESTION = "What does the Special Reward do to T.I.M.E Stories, on generated stand-in missions?"
GAMES = 14_000  # For each arm. Other stand-ins get half as many, and hindsight an eighth.
BEACONS, RECALLS, BONUSES, SEQUENCES = (1, 2, 3, 4), (1.0, 0.85, 0.6), (1, 2, 3, 4), 8
ENDLESS = 20  # More beacons than a team can use.

EFFECT, MANY = "What does adding it do to the game?", "Do more beacons, or worse memory, matter?"
MOMENT, SURVIVES = "When is a beacon best used?", "Does the answer survive other stand-ins?"
MISSIONS = "Are the generated missions of the intended shape?"
GAIN = "Points of win rate gained in run 3, by teams that reach it"
NONE = {"beacons": 0}
MEASURES = {  # Each column's title, and what to multiply it by.
    "reached_run_3": ("Reach run 3 (points)", 100),
    "won_run_3": ("Win run 3 (points)", 100),
    "won": ("Win the mission (points)", 100),
    "rounds": ("Runs played", 1),
    "time_used": ("TU used in all runs", 1),
    "time_in_run_3": ("TU used in run 3", 1),
    "trapped_in_run_3": ("TU lost to cards in run 3", 1),
    "team_life_lost": ("Life lost in all runs", 1),
    "life_in_run_3": ("Life lost in run 3", 1),
    "beacons_used": ("Beacons used", 1),
    "cards_shown": ("Unknown cards shown", 1),
}
PAIR = {"without": {"rules": NONE}, "with": {}}

Estimates = dict[str, Estimate]


def study(**options: Any) -> sim.Findings:
    lab = sim.Study(GAME, QUESTION, **{"games": GAMES} | options)
    investigate(lab)
    hindsight(lab)
    return lab.finish(first=EFFECT)


def investigate(lab: sim.Study) -> dict[str, Any]:
    """Answer all but the costly question of hindsight, and give the main estimates by name."""
    more_time = {f"{time} TU": {"rules": NONE | {"bonus_time": time}} for time in BONUSES}
    endless = {"endless": {"rules": {"beacons": ENDLESS}}}
    main, games = play(lab, "main", PAIR | more_time | endless)
    estimates = effect(lab, main, games)
    estimates["gains_by_recall"] = number_and_memory(lab)
    estimates["gains_by_moment"] = moments(lab)
    estimates["gains_by_case"], estimates["reach_by_case"] = survival(lab, main, games)
    missions(lab, games)
    return estimates


def play(
    lab: sim.Study, name: str, variants: dict[str, Any], **options: Any
) -> tuple[sim.Results, pd.DataFrame]:
    """Play variants on the same seeds, and give the run and its games."""
    run = lab.run(name, variants=variants, **{"bots": ["default"], "trace": 0} | options)
    return run, run.games.assign(won=run.games["won_in_run"] > 0)


def in_run_3(games: pd.DataFrame) -> pd.DataFrame:
    """Keep, in every variant, the teams that reach run 3 without beacons."""
    reached = games.query("variant == 'without' and reached_run_3")["game"]
    return games[games["game"].isin(reached)]


def level(games: pd.DataFrame, variant: str, column: str, family: int = 1) -> Estimate:
    _, scale = MEASURES[column]
    return scale * Estimate.of(games[games["variant"] == variant], column, family=family)


def change(games: pd.DataFrame, variant: str, column: str, family: int = 1) -> Estimate:
    return level(games, variant, column, family) - level(games, "without", column, family)


def gain_of(games: pd.DataFrame, variant: str, family: int = 1) -> Estimate:
    return change(in_run_3(games), variant, "won_run_3", family)


def verdict(lab: sim.Study, gain: Estimate) -> str:
    if gain.high < 100 * lab.tolerance:
        return "too little to matter"
    if not gain.low > 0:
        return "nothing that these games can show"
    return "a clear help"


def effect(lab: sim.Study, main: sim.Results, games: pd.DataFrame) -> dict[str, Any]:
    before, third_before = (
        {column: level(teams, "without", column) for column in MEASURES}
        for teams in (games, in_run_3(games))
    )
    overall, third_change = (
        {column: change(teams, "with", column) for column in MEASURES}
        for teams in (games, in_run_3(games))
    )
    gain, beacons, rules = third_change["won_run_3"], lab.rules["beacons"], lab.rules
    by_time = {time: gain_of(games, f"{time} TU") for time in BONUSES}
    worths = np.maximum.accumulate([0, *(by_time[time].value for time in BONUSES)])
    as_time = np.interp(gain.value, worths, [0, *BONUSES])
    answer = (
        f"With {beacons} beacon{'s' * (beacons != 1)}, the Special Reward is {verdict(lab, gain)}. "
        f"Of the teams that reach run 3, {third_before['won_run_3']}% win it without, and the "
        f"reward adds {gain} points: as much as {'over' if as_time == BONUSES[-1] else 'about'} "
        f"{as_time:.1f} more TU in that run would. The missions are generated stand-ins."
    )
    lab.find(EFFECT, answer, gain, main, GAIN.lower())
    answer = (
        f"{before['reached_run_3']}% of teams reach run 3, and beacons change that by "
        f"{overall['reached_run_3'].value:g}, since they cannot act sooner. Over all teams, "
        f"wins in run 3 change by {overall['won_run_3']:+} points, and wins within "
        f"{rules['max_runs']} runs by {overall['won']:+} from "
        f"{before['won']}%."
    )
    lab.find(EFFECT, answer, overall["won_run_3"], main, "points, over all teams")
    for teams, changes in {"all teams": overall, "teams that reach run 3": third_change}.items():
        saved = {column: -changes[column] for column in changes}
        answer = (
            f"For {teams}, it saves {saved['rounds']} runs, {saved['time_used']} TU "
            f"({saved['time_in_run_3']} in run 3 itself) and {saved['team_life_lost']} "
            f"life ({saved['life_in_run_3']})."
        )
        lab.find(EFFECT, answer, saved["rounds"], main, "runs saved")
    extra = {f"{time} more TU instead": by_time[time] for time in BONUSES}
    endless = gain_of(games, "endless")
    groups = {"": {"The Special Reward": gain, "Beacons without limit": endless} | extra}
    lab.show(EFFECT, "The Special Reward beside more time in run 3", groups, label=GAIN)
    table = {
        "All teams: without": before,
        "All teams: change": overall,
        "Teams that reach run 3: without": third_before,
        "Teams that reach run 3: change": third_change,
    }
    shown = {
        heading: {title: estimates[column] for column, (title, _) in MEASURES.items()}
        for heading, estimates in table.items()
    }
    lab.show(EFFECT, "Without beacons, and what they change", shown, kind="table")
    lab.note(
        EFFECT,
        "Runs 1 and 2 are the same games in every arm, so the same teams reach run 3. A team that "
        f"gives up counts {rules['max_runs']} runs. A failed run uses all its time, so time that a "
        "beacon saves there shows as progress, and not as TU.",
    )
    return {
        "reach": before["reached_run_3"],
        "wins_without": third_before["won_run_3"],
        "changes": third_change,
        "gains_by_time": by_time,
        "endless_gain": endless,
    }


def number_and_memory(lab: sim.Study) -> dict[str, dict[int, Estimate]]:
    variants = {str(count or "without"): {"rules": {"beacons": count}} for count in (0, *BEACONS)}
    gains, runs = {}, {}
    for recall in RECALLS:
        run, games = play(lab, f"recall {recall}", variants, rules={"recall": recall})
        name, reach = f"Recall {recall:.0%}", level(games, "without", "reached_run_3")
        gains[name] = {count: gain_of(games, str(count)) for count in BEACONS}
        runs[name] = {count: change(games, str(count), "rounds") for count in BEACONS}
        answer = (
            f"If each card is remembered {recall:.0%} of the time, {reach.value:.0f}% of "
            f"teams reach run 3. {BEACONS[0]} to {BEACONS[-1]} beacons give them "
            f"{', '.join(f'{gain:+}' for gain in gains[name].values())} points."
        )
        lab.find(MANY, answer, gains[name][BEACONS[-1]], run, f"points from {BEACONS[-1]} beacons")
    lab.show(
        MANY, "What each number of beacons gains", gains, label=f"Beacons | {GAIN}", kind="curves"
    )
    lab.show(MANY, "The change in runs played, over all teams, by beacons", runs, kind="table")
    return gains


def moments(lab: sim.Study) -> Estimates:
    """Give what the beacons gain with each value of the bot's knob `moment`."""
    policies = {
        "first_chance": "at the first chance",
        "most_unread": "where most cards are unread",
        "searching": "where it has come to search",
    }
    variants: dict[str, Any] = {"without": {"rules": NONE}}
    variants |= {name: {"bots": [f"default:moment={knob}"]} for knob, name in policies.items()}
    run, games = play(lab, "moments", variants)
    gains = {name: gain_of(games, name, len(policies)) for name in policies.values()}
    *_, second, best = sorted(gains, key=lambda name: gains[name].value)
    lead = gains[best] - gains[second]
    answer = (
        f"The beacons gain {'; '.join(f'{gain:+} points {name}' for name, gain in gains.items())}. "
        f"The best two differ by {lead}, which is {'a' if lead.low > 0 else 'no'} clear lead."
    )
    lab.find(MOMENT, answer, gains[best], run, GAIN.lower())
    lab.show(MOMENT, "The beacons, by the rule for using them", {"": gains}, label=GAIN)
    return {knob: gains[name] for knob, name in policies.items()}


def hindsight(lab: sim.Study) -> None:
    """Run 3 is played from the same state with one beacon at each arrival, and with other dice."""
    games, rules = max(lab.games // 8, 20), lab.rules
    dice = {"dice_sequence": range(SEQUENCES)}
    shared = {"games": games, "trace": 0, "rules": {"beacons": 1, "max_runs": rules["beacon_run"]}}
    pair = {"with": {}, "without": {"rules": NONE}}
    plain = lab.run("dice", bots=["default"], variants=pair, sweep=dice, **shared)
    arrivals = range(1, max(plain.games["arrivals_in_run_3"].max(), 1) + 1)
    sweep = {"default.arrival": arrivals, **dice}
    timed = lab.run("hindsight", bots=["default:moment=arrival"], sweep=sweep, **shared)
    reached = plain.games["reached_run_3"].to_numpy(bool)[:games]
    teams = plain.games[:games][reached]

    def by_moment(name: str) -> Any:
        """By moment, sequence of dice and team. The first two are the bot's own, and none."""
        values = np.concatenate([run.games[name].to_numpy(float) for run in (plain, timed)])
        return values.reshape(-1, SEQUENCES, games)[..., reached]

    def win_rate(by_team: Any) -> Estimate:
        return 100 * Estimate.of(teams, by_team)

    won = by_moment("won_run_3")
    merit = 100 * won * (1 - by_moment("time_in_run_3") / 1000)  # Between wins, the quicker.
    picked = (merit.sum(axis=1, keepdims=True) - merit).round(6).argmax(axis=0)
    no_beacon = win_rate(won[1].mean(0))
    usual = win_rate(won[0].mean(0)) - no_beacon
    known = win_rate(np.take_along_axis(won, picked[None], 0)[0].mean(0)) - no_beacon
    best = win_rate(won.max(0).mean(0)) - no_beacon
    fresh, luck = win_rate(won[1].max(0)) - no_beacon, best - known
    gains = {
        "The bot's own moment": usual,
        "The best moment with other dice": known,
        "The best moment in hindsight": best,
        f"No beacon, best of {SEQUENCES} sequences": fresh,
    }
    answer = (
        f"For a single beacon, the best moment in hindsight gains {best} points, an upper bound; "
        f"the bot gains {usual} "
        f"in the same games. Up to {luck} of those points are only luck with the dice: the moment "
        f"that did best with {SEQUENCES - 1} other sequences of dice gains {known}, and even that "
        f"takes knowing the mission. Luck counts for no more because the tries share their dice: "
        f"the best of {SEQUENCES} fresh sequences gains {fresh} with no beacon at all."
    )
    lab.find(MOMENT, answer, best, timed, GAIN.lower())
    lab.show(MOMENT, "One beacon in hindsight, and how much is luck", {"": gains}, label=GAIN)
    lab.note(
        MOMENT,
        "Hindsight tries the beacon at every arrival of run 3, and not at all, and keeps any try "
        "that wins. It bounds the choice of moment for this bot, and not better play. A moment "
        "judged on few sequences is not always the best, so luck's part is an upper estimate. The "
        "rest includes luck of another kind: a beacon that happens to turn the team the right way.",
    )


def other_stand_ins(rules: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The options of a run for each."""

    def captain_die(*times: int) -> dict[str, int]:
        sides = zip(rules["captain_die"], times, strict=True)
        return {f"captain_die.{side['name']}.time": time for side, time in sides}

    skulls = [side["name"] for side in rules["action_die"] if side["skulls"]]
    deadly = {f"cards.{card['name']}.copies": 2 for card in rules["cards"] if card["fails"]}
    long = {"time": 60, "shortest_route": 39, "longest_route": 51, "tokens": 8}
    long |= {"fewest_steps": 11, "most_steps": 16, "fewest_locations": 18, "most_locations": 22}
    changes: dict[str, dict[str, Any]] = {
        **{f"Traps on {share:.0%} of cards": {"trap_share": share} for share in (0, 0.1, 0.35)},
        "Some traps end the run": deadly,
        **{f"{time} TU a run": {"time": time} for time in (25, 40, 60)},
        "60 TU, and a mission twice as long": long,
        "Captain's die 1 2 2 2 2 3": captain_die(1, 2, 2, 2, 2, 3),
        "Captain's die 1 1 2 2 3 3": captain_die(1, 1, 2, 2, 3, 3),
        "One skull fewer on the action die": {f"action_die.{s}.skulls": 0 for s in skulls[:1]},
        "No item carries over": {"fewest_kept": 0, "most_kept": 0},
        "Three riddles": {"riddles": 3},
        "Ruling: it shows opened seals": {"beacon_shows_sealed": True},
        "Ruling: it shows marked cards": {"beacon_shows_marked": True},
        "Ruling: it works in later runs too": {"beacon_works_later": True},
        "Ruling: the team must then enter": {"beacon_binds": True},
    }
    others: dict[str, dict[str, Any]] = {
        name: {"rules": changed} for name, changed in changes.items() if changed
    }
    others["Three hosts"] = {"players": 3}
    return others | {f"Bot: {bot}": {"bots": [bot]} for bot in ("completist", "sprinter", "huddle")}


def survival(
    lab: sim.Study, main: sim.Results, usual_games: pd.DataFrame
) -> tuple[Estimates, Estimates]:
    """Give, for each case, the gain and the percentage of teams that reach run 3."""
    others, gains, reach, wins, runs = other_stand_ins(lab.rules), {}, {}, {}, {}
    for name, options in others.items():
        try:
            _, games = play(lab, name, PAIR, games=max(lab.games // 2, 20), **options)
        except sim.InputError as error:
            lab.note(SURVIVES, f"{name}: left out, since {error}.")
            continue
        reach[name] = level(games, "without", "reached_run_3")
        if in_run_3(games)["game"].nunique() < 2:
            lab.note(SURVIVES, f"{name}: left out, since hardly a team reaches run 3.")
            continue
        gains[name] = gain_of(games, "with", len(others))
        wins[name] = level(in_run_3(games), "without", "won_run_3")
        runs[name] = change(games, "with", "rounds", len(others))
    usual = gain_of(usual_games, "with")
    least, most = (end(gains, key=lambda name: gains[name].value) for end in (min, max))
    unlike = [
        f"{name} ({verdict(lab, gain)})"
        for name, gain in gains.items()
        if verdict(lab, gain) != verdict(lab, usual)
    ]
    answer = (
        f"It stays {verdict(lab, usual)} in {len(gains) - len(unlike)} of {len(gains)} other "
        f"settings{'. The exceptions: ' * bool(unlike)}{'; '.join(unlike)}. The gain runs from "
        f"{gains[least]:+} points ({least}) to {gains[most]:+} ({most})."
    )
    lab.find(SURVIVES, answer, gains[most], main, "the largest gain, in points")
    groups = {"": {"As above": usual} | gains}
    lab.show(SURVIVES, "The gain under other stand-ins, rulings and bots", groups, label=GAIN)
    columns = {
        "Reach run 3 (%)": reach,
        "Of those, win it without (%)": wins,
        "Change in runs played, all teams": runs,
    }
    lab.show(SURVIVES, "What else those settings change", columns, kind="table")
    lab.note(
        SURVIVES,
        f"Each setting has its own pair of arms, and the gains' intervals hold all at once. Under "
        f"{100 * lab.tolerance:g} points is too little to matter. "
        "The bots were not tuned again, and none saves a beacon for a later run.",
    )
    return groups[""], reach


def missions(lab: sim.Study, games: pd.DataFrame) -> None:
    briefed = {"informed": {"rules": NONE | {"briefed": 1, "max_runs": 1}}}
    run, informed = play(lab, "informed", briefed)
    time = Estimate.of(informed, "time_used")
    runs = games.query("variant == 'without'")["won_in_run"]
    median = np.quantile(np.where(runs > 0, runs, np.inf), 0.5, method="lower")
    fate = "gives up" if median == np.inf else f"wins in run {median:g}"
    answer = (
        f"A team that knows every card uses {time} TU, {time.value / lab.rules['time']:.0%} of a "
        f"run, and wins at once {Estimate.of(informed, 'won'):%} of the time. The "
        f"median team without beacons {fate}. "
        "We aimed at 65 to 85%, and at run 3, a usual figure for published missions."
    )
    lab.find(MISSIONS, answer, time, run, "the TU that an informed team uses")
