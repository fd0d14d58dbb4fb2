"""The user's games: opening, listing, uploading and reviewing them."""

from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cardsim.api.saved_games import ErrorNote, Lesson, SavedGame, habits_of
from cardsim.app.background import Background, Job
from cardsim.app.compiling import Compiler
from cardsim.app.menu import is_offered
from cardsim.app.store import Notes, ReviewNote, Store
from cardsim.compiled.threads import Progress
from cardsim.core.game import Game, Rules
from cardsim.core.records import game_of, read_records
from cardsim.errors import InputError
from cardsim.text.parsing import read_whole
from cardsim.text.sayings import Saying
from cardsim.version import __version__

MAX_UPLOADED_RECORDS = 50
MAX_UPLOADED_MOVES = 10_000


@dataclass
class Summary:
    """What a list of games tells of one. It has no cards."""

    game: str
    names: list[str]
    policies: list[str | None]
    rules: Rules
    human: int | None
    winners: list[int]
    is_in_play: bool
    # These two are None unless it is a real game that was entered by taps.
    follower: int | None  # the user's seat
    series: str | None


class Listed(NamedTuple):
    name: str
    version: str
    summary: Summary
    seat: int | None  # the user's, if that is known
    review: ReviewNote | None
    is_being_reviewed: bool


class Listing(NamedTuple):
    games: list[Listed]  # oldest first
    unreadable: dict[str, str]  # what is wrong with each other file

    def of(self, game: Game) -> list[Listed]:
        return [each for each in self.games if each.summary.game == game.name]


def is_against_the_app(saved: SavedGame) -> bool:
    """Tells whether the app could have dealt a game. Any other is never played on."""
    opponents = [policy for seat, policy in enumerate(saved.policies, 1) if seat != saved.human]
    return saved.human is not None and saved.has_all_cards and is_offered(saved.game, opponents, saved.rules)


def is_in_play(saved: SavedGame) -> bool:
    return is_against_the_app(saved) and not saved.winners


def summary_of(saved: SavedGame) -> Summary:
    following = saved.following
    return Summary(
        game=saved.game.name,
        names=saved.names,
        policies=saved.policies,
        rules=saved.game.changed_rules(saved.rules),
        human=saved.human,
        winners=saved.winners,
        is_in_play=is_in_play(saved),
        follower=following.seat if following else None,
        series=following.series if following else None,
    )


class Shelf:
    def __init__(self, store: Store, compiler: Compiler) -> None:
        self.store = store
        self.compiler = compiler
        self._reviews: Background[Lesson] = Background("reviewing")
        self._summaries: dict[str, Summary] = {}  # by the record's version

    def check(self, record: object) -> SavedGame:
        self.compiler.need_play(game_of(record))
        return SavedGame(record)

    def open(self, name: str) -> SavedGame:
        return self.check(self.store.read(name))

    def open_with_all_cards(self, name: str) -> SavedGame:
        saved = self.open(name)
        if is_in_play(saved):
            raise InputError("Finish the game first. Until then, the hidden cards stay hidden.")
        return saved

    # The list

    def listing(self) -> Listing:
        """It also starts any review that is due."""
        notes = self.store.notes()
        games = []
        unreadable = {}
        for name in self.store.names():
            try:
                games.append(self._listed(name, notes))
            except InputError as error:
                unreadable[name] = str(error)
        return Listing(games, unreadable)

    def _listed(self, name: str, notes: Notes) -> Listed:
        record = self.store.read(name)
        version = self.store.version(record)
        if version not in self._summaries:
            self._summaries[version] = summary_of(self.check(record))
        summary = self._summaries[version]
        seat = _own_seat(name, summary, notes)
        review = notes["reviews"].get(name)
        if review and (review["version"], review["seat"], review["release"]) != (version, seat, __version__):
            review = None
        goes_on = summary.is_in_play or (summary.follower and not summary.winners)
        if review or seat is None or goes_on:
            return Listed(name, version, summary, seat, review, is_being_reviewed=False)
        # If it fails, the review's own page tells why.
        has_failed = self.start_review(name, version, seat).has_failed
        return Listed(name, version, summary, seat, None, is_being_reviewed=not has_failed)

    def overview(self) -> dict[str, object]:
        games, unreadable = self.listing()
        return {"games": [_as_row(each) for each in games], "unreadable": unreadable}

    def habits(self, game: Game) -> dict[str, object]:
        reviews = [each.review for each in self.listing().of(game) if each.review]
        return habits_of([(review["moves"], errors_in(review)) for review in reviews if review["moves"]])

    # Reviews

    def review(self, name: str) -> dict[str, object]:
        """There is no lesson until the user has said which player they were."""
        saved = self.open_with_all_cards(name)
        summary = summary_of(saved)
        seat = _own_seat(name, summary, self.store.notes())
        if seat is None:
            return vars(summary) | {"lesson": None}
        self.compiler.need_coaching(saved.game)
        job = self.start_review(name, self.store.version(saved.record), seat, again=False)
        return vars(summary) | {"lesson": self._reviews.result(job)}

    def choose_seat(self, name: str, seat: object) -> None:
        players = len(self.open_with_all_cards(name).names)
        with self.store.editing_notes() as notes:
            notes["seats"][name] = read_whole(seat, "The seat", 1, players)

    def start_review(self, name: str, version: str, seat: int, again: bool = True) -> Job[Lesson]:
        """Only a review that runs writes a note. So for a game that has none, a finished review must run `again`."""
        return self._reviews.start((name, version, seat), partial(self._review, name, seat), again)

    def _review(self, name: str, seat: int, progress: Progress) -> Lesson:
        record = self.store.read(name)
        self.compiler.wait_for_coaching(game_of(record))
        lesson = SavedGame(record).lesson(seat, progress)
        version = self.store.version(record)
        errors = [vars(error) for error in lesson.errors]
        moves = len(lesson.walkthrough["marks"])
        note = ReviewNote(version=version, release=__version__, seat=seat, moves=moves, errors=errors)
        with self.store.editing_notes() as notes:
            if name in self.store.names():
                notes["reviews"][name] = note
        return lesson

    # Uploads

    def upload(self, content: bytes) -> dict[str, object]:
        """Keeps all the records in a file, or none of them. One that is here already is left out."""
        records = _records_in(content)
        checked = []
        for line, record in records:
            try:
                checked.append(self.check(record))
            except InputError as error:
                raise InputError(f"Line {line}: {error}") from None
            if sum(saved.scenes for saved in checked) > MAX_UPLOADED_MOVES:
                raise InputError(f"A file may have at most {MAX_UPLOADED_MOVES} moves. Split it.")

        by_version = {self.store.version(record): record for _, record in records}
        with self.store.lock:
            for each in self.listing().games:
                by_version.pop(each.version, None)
            for record in by_version.values():
                self.store.add(self.store.new_name(game_of(record).name), record)
        return {"added": len(by_version), "repeated": len(records) - len(by_version), "game": checked[-1].game.name}


def _own_seat(name: str, summary: Summary, notes: Notes) -> int | None:
    if seat := summary.human or summary.follower:
        return seat
    chosen = notes["seats"].get(name)
    # The file may have been edited to fewer players since.
    return chosen if chosen and chosen <= len(summary.names) else None


def _as_row(game: Listed) -> dict[str, object]:
    return {
        **vars(game.summary),
        "name": game.name,
        "seat": game.seat,
        "is_being_reviewed": game.is_being_reviewed,
        "judged": game.review["moves"] if game.review else None,
        "errors": len(game.review["errors"]) if game.review else None,
    }


def errors_in(review: ReviewNote) -> list[ErrorNote]:
    return [ErrorNote(each["number"], Saying.from_json(each["kind"]), each["cost"]) for each in review["errors"]]


def _records_in(content: bytes) -> list[tuple[int, object]]:
    """Reads an upload just as the commands read a file."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(content)
        try:
            records = list(islice(read_records(path), MAX_UPLOADED_RECORDS + 1))
        except InputError as error:
            raise InputError(str(error).replace(str(path), "The file")) from None
    if len(records) > MAX_UPLOADED_RECORDS:
        raise InputError(f"A file may have at most {MAX_UPLOADED_RECORDS} games. Split it.")
    return records
