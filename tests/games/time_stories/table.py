"""A table of T.I.M.E Stories with a mission laid by hand, and dice that show what a test asks."""

from support import Position

from sim.games.time_stories import GAME
from sim.games.time_stories.notes import take_stock
from sim.games.time_stories.state import FIRST_CLUE, FIRST_TOKEN, FIRST_TOOL, GOAL, Move, Phase
from sim.kernel import move_of
from sim.records.operations import clear

B, C, D, E, F = range(5)
TOKEN, CLUE, COMBAT_TOOL, SUCCESS, PLAN_4 = FIRST_TOKEN, FIRST_CLUE, FIRST_TOOL, GOAL, 3
SOLDIER, BRAWLER, THIEF, HUNTER = range(4)  # Combat 3, 4, 2, 3. Resistance 3, 2, 1, 2.
LIFE = [6, 5, 4, 4]
PLAIN = ["nothing"] * 3
ANY_ROUTE = {"shortest_route": 0, "longest_route": 200}


def card(face, gives=None, seal=None, mark=None):
    return face, gives, seal, mark


def go(kind, detail):
    return move_of(kind, detail)


class Table(Position):
    """Four locations, of which three are open. The team has just arrived at the first."""

    def __init__(self, *first, second=PLAIN, players=4, rules=None, hosts=True):
        super().__init__(GAME, players, ANY_ROUTE | (rules or {}))
        state = self.state
        clear(state.mission)
        clear(state.notes)
        state.mission.locations, state.mission.open_at_start = 4, 0b111
        state.keys = state.notes.ever_held = 0b111
        state.notes.is_stale = True
        for index, cards in enumerate([first or PLAIN, second, PLAIN, PLAIN]):
            self.lay(index, cards)
        self.agents = state.agents[: self.rules.agents]
        if hosts:
            self.choose_hosts()

    def lay(self, index, cards):
        place, names = self.state.places[index], self.rules.cards["name"].tolist()
        clear(place)
        for at, own in enumerate(cards):
            face, gives, seal, mark = card(own) if isinstance(own, str) else own
            place.laid |= 1 << at
            place.cards[at].face = names.index(face)
            if seal is not None:
                place.sealed |= 1 << at
                place.cards[at].seal = 1 << seal
            if mark:
                place[mark] = 1 << at
            if gives is not None:
                place.cards[at].gives = 1 << gives
                self.state.mission.needs[gives] = 1 << index | place.cards[at].seal
                self.state.mission.card[gives] = at

    def choose_hosts(self):
        self.play(*(go(Move.HOST, host) for host in range(self.rules.agents)))

    def enter(self, *cards):
        self.play(Move.ENTER, *(go(Move.PLACE, at) for at in cards))
        return self

    def spend(self, *actions):
        """One TU. Those for whom no action is given wait."""
        self.play(Move.SPEND, *actions)
        self.finish_tu()

    def finish_tu(self):
        while self.state.phase == Phase.ACTING:
            self.play(Move.WAIT)

    def travel(self, index, roll=2):
        self.rules.captain_die["time"] = roll
        leave = Move.PASS_BY if self.state.phase == Phase.ARRIVING else Move.LEAVE
        self.play(leave, go(Move.TRAVEL, index))

    def load_dice(self, hits, skulls=0):
        """Every die will show this."""
        self.rules.action_die["hits"], self.rules.action_die["skulls"] = hits, skulls

    def fail_run(self):
        self.state.time = 1
        self.travel(2 if self.state.here == 1 else 1)

    def go_to_run(self, run):
        while self.state.round < run:
            self.fail_run()
            self.choose_hosts()
        return self

    def give(self, key):
        self.state.keys |= 1 << key
        take_stock(self.state, self.rules)

    def holds(self, key):
        return bool(self.state.keys >> key & 1)

    def known(self, index=0):
        return [at for at in range(7) if self.state.places[index].known >> at & 1]

    def details(self, kind):
        return [move >> 8 for move in self.moves() if move & 255 == kind]

    def life(self):
        return self.agents["life"].tolist()
