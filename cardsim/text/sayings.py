"""Words that keep their facts apart, so that the app can say them in another language."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

# The facts of these names are seats, counted from 1. The first opens a sentence, and the second stands inside one.
WHO = "who"
SEAT = "seat"


@dataclass(init=False)
class Saying:
    """English words, with a {name} for each fact. A fact is a seat, another saying, or a text that stays as it is."""

    words: str
    facts: dict[str, "Saying | str | int"]

    def __init__(self, words: str, /, **facts: "Saying | str | int") -> None:
        self.words = words
        self.facts = facts

    @classmethod
    def from_json(cls, plain: Mapping[str, Any]) -> Self:
        facts = {name: cls.from_json(fact) if isinstance(fact, dict) else fact for name, fact in plain["facts"].items()}
        return cls(plain["words"], **facts)

    def in_english(self, name_of: Callable[[int], str] = str, mention: Callable[[int], str] = str) -> str:
        """The two functions tell what a seat is called, as those of a match do."""

        def say(name: str, fact: Saying | str | int) -> str:
            if isinstance(fact, Saying):
                return fact.in_english(name_of, mention)
            if name == WHO:
                return name_of(int(fact) - 1)
            return mention(int(fact) - 1) if name == SEAT else str(fact)

        return self.words.format_map({name: say(name, fact) for name, fact in self.facts.items()})


def one_after_another(first: Saying, *others: Saying) -> Saying:
    """Returns sentences as one paragraph."""
    return Saying("{first} {rest}", first=first, rest=one_after_another(*others)) if others else first


def any_of(items: Sequence[Saying]) -> Saying:
    """Returns a phrase such as "a, b or c"."""
    first, *others = items
    if not others:
        return first
    if len(others) > 1:
        return Saying("{first}, {rest}", first=first, rest=any_of(others))
    return Saying("{first} or {rest}", first=first, rest=others[0])
