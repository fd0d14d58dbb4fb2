"""Learns how each named player plays from some records, and says it in words."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Doubles
from cardsim.compiled.rng import child_key, root_key
from cardsim.compiled.threads import Progress, Tasks
from cardsim.core.batch import give_keys, new_batch, win_shares
from cardsim.core.belief import BLOCKS, shares_over_worlds
from cardsim.core.builtin import builtin_policy
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game, Rules
from cardsim.core.match import BaseMatch
from cardsim.core.people import Entry, name_key
from cardsim.core.person import Trait, as_setting, person_of, person_with
from cardsim.core.playing import play_games
from cardsim.core.policy import Policy
from cardsim.errors import InputError
from cardsim.search.evidence import Evidence, usual_pilot
from cardsim.search.fitting import draw_traits, observe, pilot_like
from cardsim.text.options import Value
from cardsim.text.sayings import Saying, any_of, one_after_another
from cardsim.text.wording import counted, listed

ASSUMPTIONS = (
    "Each player is taken to be a `person` with the same traits in every game. Real people have more ways than that, "
    "and the intervals do not cover those.",
    "The fit starts from what is usual among casual players, and leaves that only as far as the moves show.",
    "The way to play against someone is the best of a few simple ones against their fitted person, with the players "
    "and the rules of their latest game.",
)
MAX_PEOPLE = 100
_FEWEST_MOVES_TO_KNOW = 60
_GAMES_PER_REPLY = 96 * BLOCKS


class Figure(NamedTuple):
    """A fitted trait, with its 95% interval."""

    trait: Trait
    value: Value
    low: Value
    high: Value

    @property
    def _distances(self) -> tuple[float, float]:
        """How near to the default the interval comes, and how far from it."""
        low, high = (float(end) - float(self.trait.option.default) for end in (self.low, self.high))
        return max(low, -high, 0), max(high, -low)

    @property
    def is_habit(self) -> bool:
        if self.trait.marked > 0:
            return self._distances[0] >= self.trait.marked
        return bool(float(self.high) - float(self.low) < (self.trait.at(0.975) - self.trait.at(0.025)) / 2)

    @property
    def is_no_habit(self) -> bool:
        return self._distances[1] < self.trait.marked

    @property
    def is_clear(self) -> bool:
        return self.is_habit or self.is_no_habit

    def shown(self, value: Value) -> str:
        return f"{100 * float(value):g}%" if self.trait.option.span == (0, 1) else f"{value:g}"

    def __str__(self) -> str:
        if self.low == self.high:
            return self.shown(self.value)
        return f"{self.shown(self.value)} ({self.shown(self.low)} to {self.shown(self.high)})"


def _habit_of(figure: Figure) -> Saying:
    trait = figure.trait
    is_utmost = trait.utmost and float(figure.low) >= trait.at(1.0)
    return Saying(trait.utmost) if is_utmost else Saying(trait.habit, figure=Saying(str(figure)))


@dataclass(frozen=True)
class Portrait:
    game: Game
    name: str
    games: int
    moves: int
    policy: Policy
    figures: list[Figure]
    reply: Saying | None  # what wins most against such players, if enough is known
    answered: Collection[str]  # the traits whose figures are answers about the player, and no fits

    @property
    def knows_little(self) -> bool:
        return self.moves < _FEWEST_MOVES_TO_KNOW

    @property
    def basis(self) -> str:
        return f"{counted(self.moves, 'move')} in {counted(self.games, 'game')} of {self.game.title}"

    @property
    def description(self) -> list[str]:
        """How the player plays, in sentences that also name each trait that is not clear."""
        sentences = [each.in_english() for each in self.habits]
        if unsure := [each.trait.option.heading for each in self.figures if not each.is_clear]:
            sentences.append(f"More games are needed to tell {self.name}'s {listed(unsure)}.")
        return sentences

    @property
    def doubts(self) -> list[Saying]:
        """What is not clear, for a reader who does not know the traits. The first of them matters most."""
        first, *others = self.figures
        sentences = []
        if not first.is_clear:
            sentences.append(Saying("As a rough guess, {name} {habit}.", name=self.name, habit=_habit_of(first)))
        if not all(each.is_clear for each in others):
            sentences.append(Saying("It takes more games to tell any other habit."))
        return sentences

    @property
    def habits(self) -> list[Saying]:
        """What is clear of how the player plays."""
        name = self.name
        sentences = []
        if self.knows_little and not self.answered:
            sentences.append(
                Saying("So few moves tell little. Most figures for {name} are still those of a stranger.", name=name)
            )
        sentences += [self._tell(each, _habit_of(each)) for each in self.figures if each.is_habit]
        lacking = [each for each in self.figures if each.is_no_habit and each.trait.no_habit]
        sentences += [self._tell(each, Saying(each.trait.no_habit)) for each in lacking]
        clear = {each.trait.option.name for each in self.figures if float(each.low) > 0}
        if "skill" in clear and clear & {"whim", "slips"}:
            sentences.append(
                Saying(
                    "{name} seems to have clever ways that a person lacks. They pass for slips, so the fitted person "
                    "is probably much weaker than {name}.",
                    name=name,
                )
            )
        return sentences

    def _tell(self, figure: Figure, habit: Saying) -> Saying:
        if figure.trait.option.name in self.answered:
            return Saying("By your description, {name} {habit}.", name=self.name, habit=habit)
        return Saying("{name} {habit}.", name=self.name, habit=habit)

    @property
    def advice(self) -> list[Saying]:
        """What to do against the player, in sentences."""
        tips = [each.trait.tip for each in self.figures if each.is_habit]
        tips += [each.trait.tip_if_no_habit for each in self.figures if each.is_no_habit]
        sentences = [self.reply] if self.reply else []
        sentences += [Saying(tip, name=self.name) for tip in tips if tip]
        return sentences or [Saying("Play as you would against a stranger.")]

    def as_entry(self) -> Entry:
        traits = [(each.trait.option.name, each.value, f"{each.low:g} to {each.high:g}") for each in self.figures]
        return Entry(self.game, self.name, f"From {self.basis}. Beside each number is its 95% interval.", traits)

    def as_json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "game": self.game.name,
            "games": self.games,
            "moves": self.moves,
            "policy": self.policy.spelling,
            "traits": [
                {"name": trait.option.name, "value": value, "low": low, "high": high}
                for trait, value, low, high in self.figures
            ],
            "knows_little": self.knows_little,
            "description": self.description,
            "advice": [each.in_english() for each in self.advice],
        }


@dataclass(eq=False)
class _Player:
    """All that the records have of one player in one game."""

    game: Game
    name: str
    pilot: Doubles
    tables: list[tuple[int, Rules]] = field(default_factory=list)  # the players and the rules of each record
    evidence: list[Evidence] = field(default_factory=list)
    answers: Mapping[str, float] = field(default_factory=dict)  # what the user says of some traits

    @property
    def latest_table(self) -> tuple[int, Rules]:
        return self.tables[-1] if self.tables else (self.game.usual_players, self.game.read_rules())

    @property
    def fitted(self) -> list[int]:
        """The places of the traits that their games can show."""
        most_players = max(players for players, _ in (*self.tables, self.latest_table))
        return [
            place for place, trait in enumerate(person_of(self.game).traits) if trait.fewest_players <= most_players
        ]

    @property
    def is_half_seen(self) -> bool:
        return any(len(each.clues) > 1 for each in self.evidence)

    def draw_traits(self, seed: int) -> Doubles:
        return draw_traits(self.game, self.evidence, self.fitted, root_key(seed, "learn/traits"))


def portrait_of(
    game: Game, name: str, matches: Sequence[BaseMatch], answers: Mapping[str, float], seed: int
) -> Portrait:
    """The matches may have no other name, and there may be none. An answer counts where they leave its trait open."""
    player = _Player(game, name, usual_pilot(game), answers=answers)
    [portrait] = portraits_in(matches, seed, threads=1, progress=None, known=[player])
    return portrait


def portraits_in(
    matches: Sequence[BaseMatch], seed: int, threads: int, progress: Progress | None, known: Sequence[_Player] = ()
) -> list[Portrait]:
    """Returns each named player's, in the order that they first come. Letter case and signs do not tell names apart."""
    players = {(player.game, name_key(player.name)): player for player in known}
    seatings = []
    for match in matches:
        seated = {}
        for seat, name in enumerate(match.names):
            if name_key(name):
                new = _Player(match.game, name, usual_pilot(match.game))
                seated[seat] = players.setdefault((match.game, name_key(name)), new)
                seated[seat].tables.append((match.players, match.rules))
        seatings.append(seated)
    if len(players) > MAX_PEOPLE:
        raise InputError(f"The records have {len(players):,} players, and the limit is {MAX_PEOPLE}. Split them.")

    def gather_evidence(of_whom: Sequence[_Player]) -> None:
        for number, (match, seated) in enumerate(zip(matches, seatings, strict=True)):
            pilots = {seat: player.pilot for seat, player in seated.items() if player in of_whom}
            if not pilots:
                continue
            for seat, evidence in observe(match, pilots, child_key(root_key(seed, "learn"), number)):
                seated[seat].evidence.append(evidence)

    everybody = list(players.values())
    gather_evidence(everybody)
    # Where cards were not seen, a first fit tells which histories to look for.
    half_seen = [player for player in everybody if player.is_half_seen]
    with Tasks(threads, len(half_seen) + len(everybody), progress) as tasks:
        first_fits = tasks.map(lambda player: player.draw_traits(seed), half_seen, len(half_seen))
        for player, draws in zip(half_seen, first_fits, strict=True):
            player.pilot = pilot_like(draws)
            player.evidence = []
        gather_evidence(half_seen)
        return tasks.map(lambda player: _portrait_of(player, seed), everybody, len(everybody))


def _portrait_of(player: _Player, seed: int) -> Portrait:
    traits = person_of(player.game).traits
    values, lows, highs = np.quantile(player.draw_traits(seed), [0.5, 0.025, 0.975], axis=0, method="inverted_cdf")
    if player.is_half_seen:
        # Few histories fit a player who wholly lacks a trait, and they may be missed. So a trace of it proves nothing.
        is_trace = [trait.prior[0] == 0 and low < 1.5 * trait.step for trait, low in zip(traits, lows, strict=True)]
        lows[is_trace] = 0
    figures = []
    answered = []
    for at in player.fitted:
        figure = Figure(traits[at], *map(as_setting, (values[at], lows[at], highs[at])))
        answer = player.answers.get(traits[at].option.name)
        if answer is not None and not figure.is_clear and lows[at] <= answer <= highs[at]:
            values[at] = answer
            figure = Figure(traits[at], answer, answer, answer)
            answered.append(traits[at].option.name)
        figures.append(figure)
    moves = sum(each.clues.shape[1] for each in player.evidence)
    policy = person_with(player.game, values)
    reply = _best_reply(player, policy, seed) if answered or moves >= _FEWEST_MOVES_TO_KNOW else None
    return Portrait(player.game, player.name, len(player.tables), moves, policy, figures, reply, answered)


def _best_reply(player: _Player, person: Policy, seed: int) -> Saying:
    """Tries the game's replies against a table of such players, with the size and the rules of their latest game."""
    game = player.game
    players, rules = player.latest_table
    replies = [builtin_policy(game, spelling) for spelling in person_of(game).replies]
    words = [Saying(each) for each in person_of(game).replies.values()]

    def wins_of(reply: Policy) -> Doubles:
        batch = new_batch(_GAMES_PER_REPLY, players, len(game.counters))
        give_keys(batch, root_key(seed, "learn/replies"))
        games = np.arange(_GAMES_PER_REPLY)
        batch.seating[games, games % players] = 1
        play_games(CompiledPolicies(game, rules, [person, reply]), batch)
        return win_shares(batch)[games, games % players]

    # The shares themselves are not told, since a person can be far weaker than the player.
    shares = shares_over_worlds(np.array([wins_of(reply) for reply in replies]))
    others = [words[each] for each in shares.could_be_best() if each != shares.leader]
    best = words[shares.leader]
    name = player.name
    sentences = [
        Saying("In a game for {players} against players like {name}, {reply}.", players=players, name=name, reply=best)
    ]
    if others:
        sentences.append(Saying("It may be as good to {replies}.", replies=any_of(others)))
    if about := person_of(game).about_replies:
        sentences.append(Saying(about))
    return one_after_another(*sentences)
