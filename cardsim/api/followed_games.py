"""What the app asks of a real game, or of a single position, that is entered by taps. Seats count from 1."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile, zip_longest
from typing import Any, NamedTuple, Self

from cardsim.api.saved_games import Following, advice_at, described_in, is_turn_of
from cardsim.coaching.lessons import Hint, hint_from
from cardsim.core.cards import NAMES
from cardsim.core.entering import Question, Sheet, Taps, UnansweredError, sheet_class
from cardsim.core.game import Game, Rules
from cardsim.core.match import AFTER_MISSED, RECORD_FORMAT, BaseMatch
from cardsim.core.records import FOLLOWED_KEY, open_record
from cardsim.core.scenes import News, Scene, count_scenes, scene_now, scenes_of
from cardsim.errors import InputError
from cardsim.search.table import Table

MAX_ENTRIES = 2000
_GAME_KEYS = ("rounds", "cards", "moves", AFTER_MISSED)


class Entry(NamedTuple):
    topic: str
    taps: tuple[str, ...]

    @classmethod
    def read(cls, text: str) -> Self:
        topic, _, taps = text.partition(": ")
        return cls(topic, tuple(taps.split(", ")))

    def __str__(self) -> str:
        return f"{self.topic}: {', '.join(self.taps)}"


class _Step(NamedTuple):
    """How the game stands after an entry."""

    entry: Entry | None
    sheet: Sheet
    scenes: list[Scene]  # of its round
    news: list[News]


def new_record(game: Game, rules: Rules, names: Sequence[str], following: Following) -> dict[str, Any]:
    header = {"format": RECORD_FORMAT, "game": game.name, "players": len(names), "rules": game.changed_rules(rules)}
    return FollowedGame(header | {"seats": list(names)}, following).record


class FollowedGame:
    """It never changes. The entries are followed as far as they fit, and the rest wait for that one to be mended."""

    def __init__(self, record: Mapping[str, Any], following: Following, like: "FollowedGame | None" = None) -> None:
        """`like` is another state of the game, which saves following the entries that they share."""
        if len(following.entries) > MAX_ENTRIES:
            raise InputError(f"A game may have at most {MAX_ENTRIES} entries.")
        self._keys = {key: value for key, value in record.items() if key not in (*_GAME_KEYS, FOLLOWED_KEY)}
        self.following = following
        self._entries = [*map(Entry.read, following.entries)]
        self.header, _ = open_record(self._keys)  # a match before its deal
        if like and (like._keys, like.following.seat) == (self._keys, following.seat):
            first, *later = like._steps
            shared = takewhile(lambda pair: pair[0].entry == pair[1], zip(later, self._entries, strict=False))
            self._steps: list[_Step] = [first, *(step for step, _ in shared)]
        else:
            sheet = sheet_class(self.header.game).blank(self.header, following.seat - 1)
            self._steps = [_Step(None, sheet, scenes_of(sheet.match, following.seat - 1), [])]

        for entry in self._entries[self.fitting :]:
            try:
                self._steps.append(self._step(self._steps[-1], Taps(entry.taps, entry.topic)))
            except (InputError, UnansweredError):
                break

    @classmethod
    def of(cls, record: object, like: Self | None = None) -> Self:
        """Refuses a record that its entries do not make, so that no edit to its file is written over."""
        match, parts = open_record(record)
        following = Following.read(parts.get(FOLLOWED_KEY), match.players)
        followed = following and cls(parts, following, like)
        if not followed or followed.record != parts:
            raise InputError("That game was edited or made elsewhere, so it can only be reviewed.")
        return followed

    def _step(self, before: _Step, taps: Taps) -> _Step:
        tapped = tuple(taps.left)
        sheet = before.sheet.after(taps)
        if taps.left:
            raise InputError("That is not possible now.")
        # The latest scene is drawn again, since an entry may only add to it.
        first = count_scenes(before.sheet.match, with_open_end=True) - 1
        again, *new = scenes_of(sheet.match, self.following.seat - 1, first, with_open_end=True)
        news = [each for each in again.news if each not in before.scenes[-1].news]
        news += [each for scene in new for each in scene.news]
        scenes = [*before.scenes[:-1], again, *new]
        of_round = [scene for scene in scenes if scene.round == scenes[-1].round]
        return _Step(Entry(str(taps.topic), tapped), sheet, of_round, news)

    @property
    def fitting(self) -> int:
        """How many of the entries fit."""
        return len(self._steps) - 1

    @property
    def record(self) -> dict[str, Any]:
        return {**self._keys, **self._steps[-1].sheet.recorded, FOLLOWED_KEY: self.following._asdict()}

    @property
    def can_advise(self) -> bool:
        return self.fitting == len(self._entries) and is_turn_of(self._steps[-1].sheet.match, self.following.seat)

    @property
    def lines(self) -> list[dict[str, object]]:
        """The entries, as their list shows them."""
        news = [step.news for step in self._steps[1:]]
        pairs = zip_longest(self._entries, news)  # an entry that does not fit has no news
        return [{"entry": str(entry), **entry._asdict(), "news": told or []} for entry, told in pairs]

    def scenes(self, at: int) -> list[Scene]:
        """Returns those of the round, after so many entries."""
        return self._steps[at].scenes

    def question(self, at: int) -> Question:
        try:
            self._steps[at].sheet.after(Taps([]))
        except UnansweredError as unanswered:
            return unanswered.question
        raise AssertionError("Every entry takes a tap.")

    # Changing it

    def entered(self, at: int, taps: Sequence[str], replaces: bool) -> "FollowedGame | Question":
        """Puts an entry after so many others. If it takes more taps, it returns the next question instead."""
        try:
            entry = self._step(self._steps[at], Taps(taps)).entry
        except UnansweredError as unanswered:
            return unanswered.question
        except InputError:
            raise InputError("That cannot have happened, by what is entered. Look for a slip under Correct.") from None
        assert entry is not None
        if not replaces or at == len(self._entries):
            return self._with([*self._entries[:at], entry, *self._entries[at:]])
        changed = self._with([*self._entries[:at], entry, *self._entries[at + 1 :]])
        wrong = set(self._entries[at].taps) - set(entry.taps)
        right = set(entry.taps) - set(self._entries[at].taps)
        is_other_card = len(wrong) == len(right) == 1 and wrong | right <= set(NAMES)
        return changed._carried_on(wrong.pop(), right.pop()) if is_other_card else changed

    def _carried_on(self, wrong: str, right: str) -> "FollowedGame":
        """A card that was mistaken once was mistaken again when it moved on. That is mended wherever it then fits."""
        game = self
        while game.fitting < len(game._entries):
            entries = list(game._entries)
            topic, taps = entries[game.fitting]
            entries[game.fitting] = Entry(topic, tuple(right if tap == wrong else tap for tap in taps))
            further = game._with(entries)
            if further.fitting == game.fitting:
                break
            game = further
        return game

    def with_entries(self, entries: list[str]) -> "FollowedGame":
        """Takes the `entry` of some lines. That removes others, or takes a change back."""
        return FollowedGame(self._keys, self.following._replace(entries=entries), like=self)

    def _with(self, entries: Iterable[Entry]) -> "FollowedGame":
        return self.with_entries([str(entry) for entry in entries])


def series_points(games: Iterable[tuple[Sequence[str], Sequence[int]]]) -> dict[str, float]:
    """Takes each game's names and winners. A win scores the number of players, and a shared one is split."""
    points: dict[str, float] = defaultdict(float)
    for names, winners in games:
        for seat, name in enumerate(names, 1):
            points[name] += len(names) / len(winners) if seat in winners else 0
    points.pop("", None)  # of those who have been deleted
    return points


class Position:
    """A position, as far as some taps tell it. The user has seat 1."""

    def __init__(self, game: Game, rules: Rules, players: int, tapped: Sequence[str]) -> None:
        taps = Taps(tapped)
        self._match: BaseMatch | None = None
        self.is_whole = False  # whether no fact is half entered
        try:
            for match in sheet_class(game).positions(rules, players, taps):
                self._match = match
                self.is_whole = not taps.left
        except UnansweredError as unanswered:
            self.question = unanswered.question
        except InputError:
            raise InputError("The game cannot stand like that, with you to move.") from None
        self.scenes = [scene_now(self._match, 0)] if self._match else []

    def hint(self, people: Sequence[str | None]) -> Hint:
        """`people` has the policy of each seat's person, if one is known."""
        match = self._match
        if match is None:
            raise InputError("Enter the position first.")
        table = Table(match.game, match.rules, [None] * match.players, described=described_in(match.game, people))
        return hint_from(advice_at(match, table))
