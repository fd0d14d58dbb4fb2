"""Reads who sits where in a single game. `advise`, `review` and `play` read the seats and the flags alike."""

from collections.abc import Sequence
from dataclasses import replace

from cardsim.bots.reader import PolicyReader
from cardsim.core.fields import deal_out
from cardsim.core.match import HUMAN_NAME, BaseMatch
from cardsim.core.people import described_seats, joined_by_people
from cardsim.core.policy import Policy
from cardsim.core.records import names_a_bot
from cardsim.errors import InputError, quoted
from cardsim.text.parsing import fold
from cardsim.text.wording import listed, note


def seat_fields(
    match: BaseMatch, reader: PolicyReader, fields: Sequence[str], own_seat: int | None
) -> dict[int, Policy]:
    """Returns the fields by seat, and gives the match the names that they bring.

    A field with a player's name gets that seat. The rest fill the other seats in order. They skip `own_seat`, unless
    there is one for every seat.
    """
    if len(fields) > match.players:
        raise InputError(f"The game has {match.players} seats, too few for {len(fields)} fields. Leave some out.")
    reader.refuse_repeated_names(fields)
    seats_by_name = {fold(name): seat for seat, name in enumerate(match.names) if name}
    seated = {}
    unseated = []
    for policy in map(reader.read, fields):
        if fold(policy.name) in seats_by_name:
            seated[seats_by_name[fold(policy.name)]] = policy
        else:
            unseated.append(policy)

    free_seats = [seat for seat in range(match.players) if seat not in seated]
    if len(unseated) < len(free_seats):
        free_seats = [seat for seat in free_seats if seat != own_seat]
    if unseated:
        seated.update(zip(free_seats, deal_out(unseated, len(free_seats)), strict=True))
    for policy in unseated:
        if policy.name and seats_by_name:
            note(f"The record has no player named {quoted(policy.name)}, so that field fills the seats that are left.")

    names = [name or (seated[seat].name if seat in seated else "") for seat, name in enumerate(match.names)]
    match.name_players(names)
    return {seat: replace(policy, name=names[seat]) for seat, policy in seated.items()}


def seat_people(
    match: BaseMatch, reader: PolicyReader, fields: Sequence[str], people: Sequence[Policy], own_seat: int | None
) -> tuple[dict[int, Policy], dict[int, Policy]]:
    """Returns the fields by seat, and the people in other seats. Where no seat has a name, all people get one."""
    if any(match.names):
        seated = seat_fields(match, reader, fields, own_seat)
        described = described_seats(people, match.names)
        if people and not described:
            note(f"None of these people has a seat in the game: {listed([person.name for person in people])}.")
        return seated, {seat: person for seat, person in described.items() if seat not in seated}

    everybody = joined_by_people(people, fields)
    if people and len(everybody) > match.players:
        raise InputError(
            f"The game has {match.players} seats, too few for {len(everybody)} people. "
            'Say who sat where, as in "seats": ["Anna", "Bo"], or leave some out of the file.'
        )
    seated = seat_fields(match, reader, everybody, own_seat)
    by_name = {person.name: person for person in people if person.player.in_full in everybody}
    described = {seat: by_name[policy.name] for seat, policy in seated.items() if policy.name in by_name}
    return {seat: policy for seat, policy in seated.items() if seat not in described}, described


def named_policies(
    match: BaseMatch,
    entries: Sequence[object],
    reader: PolicyReader,
    fields: Sequence[str],
    people: Sequence[Policy],
    own_seat: int | None,
) -> tuple[list[Policy | None], dict[int, Policy]]:
    """Returns the policy that a field or else the record names for each seat, and the people by seat.

    A field overrules the people, and they overrule the record.
    """
    seated, described = seat_people(match, reader, fields, people, own_seat)
    named = [
        None if seat in described else seated.get(seat) or _builtin_in(entry, reader)
        for seat, entry in enumerate(entries)
    ]
    return named, described


def _builtin_in(entry: object, reader: PolicyReader) -> Policy | None:
    """A record never starts a bot."""
    _, equals_sign, policy = str(entry).partition("=")
    is_meant_as_builtin = equals_sign and policy != HUMAN_NAME and not names_a_bot(entry)
    try:
        builtin = reader.read_if_builtin(entry)
        fault = "That names no built-in policy." if is_meant_as_builtin and not builtin else None
    except InputError as error:
        builtin, fault = None, str(error)
    if fault:
        note(f"The record's player {quoted(entry)} is taken to be a stranger. {fault}")
    return builtin
