"""What the app asks about the people in one player's saved games. It goes the same way as `learn`."""

from collections.abc import Mapping, Sequence
from typing import Any

from cardsim.api.many_records import games_in
from cardsim.api.saved_games import Following
from cardsim.coaching.portraits import portrait_of
from cardsim.core.game import Game
from cardsim.core.match import AFTER_MISSED, HUMAN_NAME, BaseMatch
from cardsim.core.people import name_key
from cardsim.core.person import PERSON_NAME, person_of
from cardsim.core.records import FOLLOWED_KEY, human_seat, name_in, open_record, seat_entries
from cardsim.text.parsing import DEFAULT_SEED, read_settings

# The keys of a record under which players may be named.
_BY_SEAT = ("shown", "hands", "books")  # each has cards by player
_OF_SEATS = ("losers", "to_move", "knocked_by")  # each has a player, or a list of them


def questions_on(game: Game) -> dict[str, tuple[str, Mapping[str, float]]]:
    """Returns a question for some traits, and the value that each answer to it stands for."""
    return {trait.option.name: (trait.question, trait.answers) for trait in person_of(game).traits if trait.question}


def sketch_of(game: Game, name: str, records: Sequence[Any], answers: Mapping[str, float]) -> dict[str, object]:
    """Returns how someone plays one game."""
    matches = [each.match for each in games_in(records, is_quiet=True)] if records else []
    for match in matches:
        match.name_players([each if name_key(each) == name_key(name) else "" for each in match.names])
    portrait = portrait_of(game, name, matches, answers, DEFAULT_SEED)
    return {
        "policy": portrait.policy.spelling,
        "games": portrait.games,
        "moves": portrait.moves,
        "is_blank": portrait.moves == 0 and not portrait.answered,
        "knows_little": portrait.knows_little and not portrait.answered,  # most figures are still only what is usual
        "description": [*portrait.habits, *portrait.doubts],
        "advice": portrait.advice,
    }


def renamed(record: object, old: str, new: str) -> dict[str, Any] | None:
    """Returns a record in which a person has another name, or None if they are not in it.

    With an empty name, what was known of how they play goes too.
    """
    match, parts = open_record(record)
    entries = seat_entries(parts, match.players)
    seats = [seat for seat, entry in enumerate(entries) if name_key(name_in(entry, match.game)) == name_key(old)]
    policies = {seat: str(entries[seat]).partition("=")[2].strip() for seat in seats}
    if human_seat(entries) is not None:  # the computer's players have names too
        seats = [seat for seat in seats if policies[seat].partition(":")[0] in ("", HUMAN_NAME, PERSON_NAME)]
    if not seats:
        return None

    changed = _with_seat_numbers(parts, match) | {"seats": list(entries)}
    following = Following.read(parts.get(FOLLOWED_KEY), match.players)
    for seat in seats:
        is_forgotten = not new and policies[seat].startswith(PERSON_NAME)
        changed["seats"][seat] = "" if is_forgotten else "=".join(filter(None, [new, policies[seat]]))
    if following and not new:
        people = [None if seat in seats else each for seat, each in enumerate(following.people)]
        changed[FOLLOWED_KEY] = following._replace(people=people)._asdict()
    return changed


def _with_seat_numbers(part: object, match: BaseMatch) -> dict[str, Any]:
    """Returns a record, or a part of one, with no name outside "seats"."""

    def number(typed: object) -> int:
        return match.read_seat(typed, "A seat") + 1

    changed: dict[str, Any] = dict(read_settings(part, "key"))
    for key, value in changed.items():
        if value is None:
            continue
        if key in ("rounds", AFTER_MISSED):
            changed[key] = [_with_seat_numbers(each, match) for each in value]
        elif key in _BY_SEAT:
            changed[key] = {str(number(seat)): cards for seat, cards in value.items()}
        elif key in _OF_SEATS:
            changed[key] = [*map(number, value)] if isinstance(value, list) else number(value)
        elif key == "moves":
            changed[key] = [*map(match.without_names, value)]
    return changed
