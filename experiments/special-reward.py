"""The Special Reward of T.I.M.E Stories: the same teams with and without beacons in run 3.

Every mission is generated, so the answers are for missions of this shape, not for a published one.
"""

import math
from typing import Any, NamedTuple

import numpy as np

import sim
from sim.stats.intervals import z_for

GAME = "time-stories"
QUESTION = "What does the Special Reward do to T.I.M.E Stories, on generated stand-in missions?"
GAMES = 40_000  # For each arm. Other stand-ins get half as many, and hindsight an eighth.
BEACONS, RECALLS, BONUSES, SEQUENCES = (1, 2, 3, 4), (1.0, 0.85, 0.6), (1, 2, 3, 4), 8
LARGE = 10  # Points of win rate from which we no longer call a gain small.

EFFECT, MANY = "What does adding it do to the game?", "Do more beacons, or worse memory, matter?"
MOMENT, SURVIVES = "When is a beacon best used?", "Does the answer survive other stand-ins?"
MISSIONS = "Are the generated missions of the intended shape?"
GAIN = "Points of win rate gained in run 3, by teams that reach it"
NONE = {"beacons": 0}
MEASURES = {  # A column, and what to multiply it by.
    "Reach run 3 (points)": ("reached_run_3", 100),
    "Win run 3 (points)": ("won_run_3", 100),
    "Win the mission (points)": ("won", 100),
    "Runs played": ("rounds", 1),
    "TU used in all runs": ("time_used", 1),
    "TU used in run 3": ("time_in_run_3", 1),
    "TU lost to cards in run 3": ("trapped_in_run_3", 1),
    "Life lost in all runs": ("team_life_lost", 1),
    "Life lost in run 3": ("life_in_run_3", 1),
    "Beacons used": ("beacons_used", 1),
    "Unknown cards shown": ("cards_shown", 1),
}


class Estimate(NamedTuple):
    size: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        reach = self.high - self.size
        if math.isnan(reach):
            return "an unknown number of"
        places = 1 if reach >= 0.1 else 2 if reach >= 0.01 else 3
        reach = math.ceil(reach * 10**places) / 10**places
        return f"{self.size:{spec}z.{places}f} ± {reach:.{places}f}"


def mean_of(values: Any, family: int = 1, jump: float = 0) -> Estimate:
    """Of one value for each game. The intervals of a family hold all at once.

    For values that are mostly 0, a few imagined games of size `jump` keep the interval honest.
    """
    games, z = len(values), z_for(family)
    if games < 2:
        return Estimate(math.nan, math.nan, math.nan)
    size, variance = float(np.mean(values)), np.var(values, ddof=1) + (z * jump) ** 2 / games
    reach = z * math.sqrt(variance / games)
    return Estimate(size, size - reach, size + reach)


class Arms:
    """Conditions on the same seeds. The first is the one without beacons."""

    def __init__(self, lab: sim.Study, name: str, arms: dict[str, Any], **options: Any) -> None:
        self.run = lab.run(name, variants=arms, **{"bots": ["default"], "trace": 0} | options)
        games = self.run.games.assign(won=lambda rows: rows["won_in_run"] > 0)
        self.games = {arm: games[games["variant"] == arm] for arm in arms}
        self.base = next(iter(arms))
        self.reached = self.column(self.base, "reached_run_3") == 1

    def column(self, arm: str, name: str) -> Any:
        return self.games[arm][name].to_numpy(float)

    def change(self, arm: str, name: str) -> Any:
        return self.column(arm, name) - self.column(self.base, name)

    def gain(self, arm: str, family: int = 1) -> Estimate:
        return mean_of(100 * self.change(arm, "won_run_3")[self.reached], family, 100)


def study(**options: Any) -> Any:
    lab = sim.Study(GAME, QUESTION, **{"games": GAMES} | options)
    arms = {"without": {"rules": NONE}, "with": {}}
    arms |= {f"{time} TU": {"rules": NONE | {"bonus_time": time}} for time in BONUSES}
    main = Arms(lab, "main", arms)
    rules, games = lab.rules, len(main.reached)
    effect(lab, main, rules)
    number_and_memory(lab)
    moments(lab)
    hindsight(lab, rules, max(games // 8, 20))
    survival(lab, main, rules, max(games // 2, 20))
    missions(lab, main, rules)
    return lab.finish(first=EFFECT)


def verdict(lab: sim.Study, gain: Estimate) -> str:
    if gain.high < 100 * lab.tolerance:
        return "too little to matter"
    if not gain.low > 0:
        return "nothing that these games can show"
    return "a small help" if gain.size < LARGE else "a large help"


def effect(lab: sim.Study, main: Arms, rules: dict[str, Any]) -> None:
    shown: dict[str, dict[str, Estimate]] = {}
    for teams, kept in {"All teams": slice(None), "Teams that reach run 3": main.reached}.items():
        for title, (name, scale) in MEASURES.items():
            without, change = main.column("without", name), main.change("with", name)
            shown.setdefault(f"{teams}: without", {})[title] = mean_of(scale * without[kept])
            shown.setdefault(f"{teams}: change", {})[title] = mean_of(scale * change[kept])
    before, overall, third, own = shown.values()
    gain, beacons = main.gain("with"), rules["beacons"]
    worths = np.maximum.accumulate([0, *(main.gain(f"{time} TU").size for time in BONUSES)])
    as_time = np.interp(gain.size, worths, [0, *BONUSES])
    answer = (
        f"With {beacons} beacon{'s' * (beacons != 1)}, the Special Reward is {verdict(lab, gain)}. "
        f"Of the teams that reach run 3, {third['Win run 3 (points)']}% win it without, and the "
        f"reward adds {gain} points: as much as {'over' if as_time == BONUSES[-1] else 'about'} "
        f"{as_time:.1f} more TU in that run would. The missions are generated stand-ins."
    )
    lab.find(EFFECT, answer, gain, main.run, GAIN.lower())
    answer = (
        f"{before['Reach run 3 (points)']}% of teams reach run 3, and beacons change that by "
        f"{overall['Reach run 3 (points)'].size:g}, since they cannot act sooner. Over all teams, "
        f"wins in run 3 change by {overall['Win run 3 (points)']:+} points, and wins within "
        f"{rules['max_runs']} runs by {overall['Win the mission (points)']:+} from "
        f"{before['Win the mission (points)']}%."
    )
    lab.find(EFFECT, answer, overall["Win run 3 (points)"], main.run, "points, over all teams")
    for teams, changes in {"all teams": overall, "teams that reach run 3": own}.items():
        saved = {title: Estimate(-c.size, -c.high, -c.low) for title, c in changes.items()}
        answer = (
            f"For {teams}, it saves {saved['Runs played']} runs, {saved['TU used in all runs']} TU "
            f"({saved['TU used in run 3']} in run 3 itself) and {saved['Life lost in all runs']} "
            f"life ({saved['Life lost in run 3']})."
        )
        lab.find(EFFECT, answer, saved["Runs played"], main.run, "runs saved")
    extra = {f"{time} more TU instead": main.gain(f"{time} TU") for time in BONUSES}
    groups = {"": {"The Special Reward": gain} | extra}
    lab.show(EFFECT, "The Special Reward beside more time in run 3", groups, label=GAIN)
    lab.show(EFFECT, "Without beacons, and what they change", shown, kind="table")
    lab.note(
        EFFECT,
        "Runs 1 and 2 are the same games in every arm, so the same teams reach run 3. A team that "
        f"gives up counts {rules['max_runs']} runs. A failed run uses all its time, so time that a "
        "beacon saves there shows as progress, and not as TU.",
    )


def number_and_memory(lab: sim.Study) -> None:
    gains, runs = {}, {}
    for recall in RECALLS:
        variants = {str(count): {"rules": {"beacons": count}} for count in (0, *BEACONS)}
        arms = Arms(lab, f"recall {recall}", variants, rules={"recall": recall})
        name = f"Recall {recall:.0%}"
        own = gains[name] = {count: arms.gain(str(count)) for count in BEACONS}
        runs[name] = {count: mean_of(arms.change(str(count), "rounds")) for count in BEACONS}
        answer = (
            f"If each card is remembered {recall:.0%} of the time, {arms.reached.mean():.0%} of "
            f"teams reach run 3. {BEACONS[0]} to {BEACONS[-1]} beacons give them "
            f"{', '.join(f'{gain:+}' for gain in own.values())} points."
        )
        lab.find(MANY, answer, own[BEACONS[-1]], arms.run, f"points from {BEACONS[-1]} beacons")
    lab.show(
        MANY, "What each number of beacons gains", gains, label=f"Beacons | {GAIN}", kind="curves"
    )
    lab.show(MANY, "The change in runs played, over all teams, by beacons", runs, kind="table")


def moments(lab: sim.Study) -> None:
    policies = {
        "at the first chance": "default:moment=first_chance",
        "where most cards are unread": "default:moment=most_unread",
        "where it has come to search": "default:moment=searching",
    }
    variants: dict[str, Any] = {"without": {"rules": NONE}}
    variants |= {name: {"bots": [bot]} for name, bot in policies.items()}
    arms = Arms(lab, "moments", variants, rules={"beacons": 1})
    gains = {name: arms.gain(name, len(policies)) for name in policies}
    second, best = sorted(gains, key=lambda name: gains[name].size)[-2:]
    lead = arms.column(best, "won_run_3") - arms.column(second, "won_run_3")
    lead = mean_of(100 * lead[arms.reached], len(policies), 100)
    answer = (
        f"One beacon gains {'; '.join(f'{gain:+} points {name}' for name, gain in gains.items())}. "
        f"The best two differ by {lead}, which is {'a' if lead.low > 0 else 'no'} clear lead."
    )
    lab.find(MOMENT, answer, gains[best], arms.run, GAIN.lower())
    lab.show(MOMENT, "One beacon, by the rule for using it", {"": gains}, label=GAIN)


def hindsight(lab: sim.Study, rules: dict[str, Any], games: int) -> None:
    """Run 3 is played from the same state with the beacon at each arrival, and with other dice."""
    dice = {"dice_sequence": range(SEQUENCES)}
    shared = {"games": games, "trace": 0, "rules": {"beacons": 1, "max_runs": rules["beacon_run"]}}
    pair = {"with": {}, "without": {"rules": NONE}}
    plain = lab.run("dice", bots=["default"], variants=pair, sweep=dice, **shared)
    arrivals = range(1, max(plain.games["arrivals_in_run_3"].max(), 1) + 1)
    sweep = {"default.arrival": arrivals, **dice}
    timed = lab.run("hindsight", bots=["default:moment=arrival"], sweep=sweep, **shared)
    reached = plain.games["reached_run_3"].to_numpy(bool)[:games]

    def by_moment(name: str) -> Any:
        """By moment, sequence of dice and team. The first two are the bot's own, and none."""
        values = np.concatenate([run.games[name].to_numpy(float) for run in (plain, timed)])
        return values.reshape(-1, SEQUENCES, games)[..., reached]

    won = 100 * by_moment("won_run_3")
    merit = won * (1 - by_moment("time_in_run_3") / 1000)  # Between wins, the quicker.
    picked = (merit.sum(axis=1, keepdims=True) - merit).round(6).argmax(axis=0)
    foreseen, bound = np.take_along_axis(won, picked[None], 0)[0].mean(0), won.max(0).mean(0)
    none, luck = won[1].mean(0), mean_of(bound - foreseen)
    gains = {
        "The bot's own moment": mean_of(won[0].mean(0) - none),
        "The best moment with other dice": mean_of(foreseen - none),
        "The best moment in hindsight": mean_of(bound - none),
        f"No beacon, best of {SEQUENCES} sequences": mean_of(won[1].max(0) - none),
    }
    own, known, best, fresh = gains.values()
    answer = (
        f"The best moment in hindsight gains {best} points, an upper bound; the bot gains {own} in "
        f"the same games. Up to {luck} of those points are only luck with the dice: the moment "
        f"that did best with {SEQUENCES - 1} other sequences of dice gains {known}, and even that "
        f"takes knowing the mission. Luck counts for no more because the tries share their dice: "
        f"the best of {SEQUENCES} fresh sequences gains {fresh} with no beacon at all."
    )
    lab.find(MOMENT, answer, best, timed, GAIN.lower())
    lab.show(MOMENT, "Hindsight, and how much of it is luck", {"": gains}, label=GAIN)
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
    }
    others: dict[str, dict[str, Any]] = {
        name: {"rules": change} for name, change in changes.items() if change
    }
    others["Three hosts"] = {"players": 3}
    return others | {f"Bot: {bot}": {"bots": [bot]} for bot in ("completist", "sprinter", "huddle")}


def survival(lab: sim.Study, main: Arms, rules: dict[str, Any], games: int) -> None:
    others, gains, table = other_stand_ins(rules), {}, {}
    for name, options in others.items():
        try:
            arms = Arms(lab, name, {"without": {"rules": NONE}, "with": {}}, games=games, **options)
        except sim.InputError as error:
            lab.note(SURVIVES, f"{name}: left out, since {error}.")
            continue
        if arms.reached.sum() < 2:
            lab.note(SURVIVES, f"{name}: left out, since hardly a team reaches run 3.")
            continue
        gains[name] = arms.gain("with", len(others))
        table[name] = {
            "Reach run 3 (%)": mean_of(100 * arms.reached),
            "Of those, win it without (%)": mean_of(
                100 * arms.column("without", "won_run_3")[arms.reached]
            ),
            "Change in runs played, all teams": mean_of(arms.change("with", "rounds"), len(others)),
        }
    usual = main.gain("with")
    least, most = (end(gains, key=lambda name: gains[name].size) for end in (min, max))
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
    lab.find(SURVIVES, answer, gains[most], main.run, "the largest gain, in points")
    groups = {"": {"As above": usual} | gains}
    lab.show(SURVIVES, "The gain under other stand-ins, rulings and bots", groups, label=GAIN)
    columns = {title: {name: table[name][title] for name in table} for title in table[most]}
    lab.show(SURVIVES, "What else those settings change", columns, kind="table")
    lab.note(
        SURVIVES,
        f"Each setting has its own pair of arms, and the gains' intervals hold all at once. Under "
        f"{100 * lab.tolerance:g} points is too little to matter, and {LARGE} or more is large. "
        "The bots were not tuned again, and none saves a beacon for a later run.",
    )


def missions(lab: sim.Study, main: Arms, rules: dict[str, Any]) -> None:
    informed = Arms(lab, "informed", {"informed": {"rules": NONE | {"briefed": 1, "max_runs": 1}}})
    time = mean_of(informed.column("informed", "time_used"))
    runs = main.column("without", "won_in_run")
    median = np.quantile(np.where(runs > 0, runs, np.inf), 0.5, method="lower")
    fate = "gives up" if median == np.inf else f"wins in run {median:g}"
    answer = (
        f"A team that knows every card uses {time} TU, {time.size / rules['time']:.0%} of a run, "
        f"and wins at once {mean_of(100 * informed.column('informed', 'won'))}% of the time. The "
        f"median team without beacons {fate}. "
        "We aimed at 65 to 85%, and at run 3, a usual figure for published missions."
    )
    lab.find(MISSIONS, answer, time, informed.run, "the TU that an informed team uses")
