"""Enters one position of a game of 31 by taps. They become the flags of `cardsim advise`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from cardsim.core.belief import belief_of
from cardsim.core.cards import NAMES, SUITS, suit_of
from cardsim.core.entering import KNOWN_CARD, Keys, Label, Taps
from cardsim.core.match import BaseMatch
from cardsim.core.scenes import spelled
from cardsim.errors import InputError
from cardsim.games.thirty_one.match import SharedMatch
from cardsim.text.sayings import Saying

_KNOCK = Label("A knock")
_LIVES = Label("Lives")
_DRAW = Label("My draw")
_MOST_TURNS_HAD = 13


def card_keys(match: SharedMatch, buttons: Sequence[str] = (), among: Iterable[int] | None = None) -> Keys:
    """Returns a row for each suit. Only the cards `among` can be tapped there."""
    on_pad = set(match.deck.cards if among is None else among)
    rows = [[card for card in match.deck.cards if suit_of(card) == suit] for suit in range(len(SUITS))]
    return Keys([[NAMES[card] if card in on_pad else "" for card in row] for row in rows], buttons)


def entered_positions(new: SharedMatch, table_flag: str, table_prompt: Saying, taps: Taps) -> Iterator[BaseMatch]:
    players = new.players
    free = set(spelled(new.deck.cards))

    def cards(prompt: Saying, count: int) -> str:
        picked = taps.several(prompt, count, free.difference, card_keys(new))
        free.difference_update(picked)
        return " ".join(picked)

    def position(**changes: object) -> BaseMatch:
        return belief_of(new.game).position_from_flags(new.rules, players, flags | changes)

    def is_possible(**changes: object) -> bool:
        try:
            position(**changes)
        except InputError:
            return False
        return True

    def with_known(seat: int, card: str) -> list[str]:
        return [*flags["known"], f"{seat + 1}={card}"]

    def can_have_taken_a_card(seat: int) -> bool:
        # One card might be refused only because it makes 31, so a second is tried.
        return any(is_possible(known=with_known(seat, card)) for card in sorted(free)[:2])

    flags: dict[str, Any] = {"hand": cards(Saying("Tap your three cards."), 3), "known": []}
    flags[table_flag] = cards(table_prompt, new.deck.table_cards)
    opener = taps.seat(Saying("Who moved first in this round?"), range(players))
    most_turns = min(_MOST_TURNS_HAD, int(new.rules["max_circuits"]) - 1)
    turns_had = taps.number(Saying("How many turns have you had in this round?"), range(most_turns + 1))
    seats_before_own = (players - opener) % players
    flags["turn"] = turns_had * players + seats_before_own + 1
    flags["lives"] = [new.rules["lives"]] * players

    can_draw = any(flag.name == "drawn" for flag in new.game.position_flags)
    while True:
        yield position()
        takers = [seat for seat in range(1, players) if can_have_taken_a_card(seat)]
        knockers = [seat for seat in range(1, players) if is_possible(knocked_by=seat + 1)]
        facts = {KNOWN_CARD: bool(takers), _KNOCK: bool(knockers), _LIVES: True}
        if can_draw:
            facts[_DRAW] = "drawn" not in flags
        possible = [label for label, is_of_use in facts.items() if is_of_use]
        fact = taps.one(Saying("Add anything else that you know."), possible, Keys(buttons=list(facts)))

        if fact == KNOWN_CARD:
            seat = taps.seat(Saying("Who took a card that they still hold?"), takers)
            flags["known"] = with_known(seat, cards(Saying("Tap that card."), 1))
        elif fact == _KNOCK:
            flags["knocked_by"] = 1 + taps.seat(Saying("Who has knocked?"), knockers)
        elif fact == _LIVES:
            seat = taps.seat(Saying("Whose lives?"), range(players))
            fewest = 0 if new.rules["swimming"] else 1
            flags["lives"][seat] = taps.number(Saying("How many are left?"), range(fewest, int(new.rules["lives"]) + 1))
        else:
            flags["drawn"] = cards(Saying("Tap the card that you drew."), 1)
