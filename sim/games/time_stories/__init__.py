"""T.I.M.E Stories: explore a mission together against the clock, fail, remember, and try again."""

from sim.games.time_stories import check, derive, hidden, measures, turns, words
from sim.games.time_stories.rules import Rules
from sim.games.time_stories.state import Ending, Move, State
from sim.kernel import Game

RULINGS = {
    "Missions": "They are generated, and have no story. They use no special shields, resources, "
    "forced journeys, cards that reveal others, or seals but a token or a riddle. Card A tells "
    "nothing. A card says what it gives, but not what that will open.",
    "Knowledge": "Agents tell each other all that they read. The team knows how many locations "
    "there are, and never forgets the backs that it has seen. A forgotten card is as if never "
    "read. A riddle is solved for as long as its clue is remembered.",
    "Team decisions": "The Time Captain makes them, with no vote. Seat 1 is the first captain, "
    "and the role stays where it is between runs. Hosts are chosen in seat order.",
    "The first location": "Every run begins at location 1, with no roll.",
    "The last TU": "The run fails as the marker reaches 0, before anyone acts.",
    "A card's effect": "It happens once in a run. Cards reached together act from left to right. "
    "A compulsory card that has had its effect compels nobody again.",
    "Tests": "Whoever stands on a test faces it, and so pays for waiting. It is reset when nobody "
    "is left on it. Every passed test is gone for the run, as a beaten opponent is.",
    "Lost actions": "They are forgiven when the team changes location.",
    "Returning": "A host returns as soon as it is due, and acts from the next TU. One that comes "
    "due on a journey enters with the others. It gets back the tools that it died with.",
    "Items": "Plan cards and tools are items, and so may carry over. A tool that carries over "
    "stays with its agent. A tool is always used when it can be.",
    "The beacon": "It is used after the journey is paid for and before anyone is placed. It costs "
    "no TU and triggers nothing, but a clue that it shows is read.",
    "Winning": "The team wins by finishing within max_runs, and scores 1 more for each run left.",
}

GAME = Game(
    name="time-stories",
    title="T.I.M.E Stories",
    credit="Peggy Chassenet and Manuel Rozoy, Space Cowboys, 2015",
    about="Explore a mission together against the clock, fail, remember, and try again.",
    players=(2, 4),
    cooperative=True,
    rules=Rules,
    state=State,
    kinds=Move,
    endings=Ending,
    setup=turns.setup,
    list_moves=turns.list_moves,
    play_move=turns.play_move,
    score=turns.score,
    redeal=hidden.redeal,
    derive=derive.derive,
    check=check.check,
    measure_game=measures.measure_game,
    measure_seat=measures.measure_seat,
    figures=measures.FIGURES,
    tell_move=words.tell_move,
    tell_in_public=words.tell_move,  # Every move is made in the open.
    tell_outcome=words.tell_outcome,
    tell_state=words.tell_state,
    round_name="run",
    rulings=RULINGS,
)
