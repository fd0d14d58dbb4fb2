"""Speaks of policies in words, for sentences. Commands and table cells keep a policy's spelling."""

from collections.abc import Sequence
from typing import NamedTuple

from cardsim.core.game import Game
from cardsim.core.policy import Player, Policy
from cardsim.text.parsing import fold, read_settings
from cardsim.text.wording import spell_value


class Phrase(NamedTuple):
    """How a built-in policy plays, in a few words. A parameter's name in braces stands for its value."""

    verb: str  # it follows "players who" or "you", as in "knock at {knock}"
    noun: str = ""  # as in "knocking at {knock}". Without one, a sentence uses the policy's name.

    def tells(self, parameter: str) -> bool:
        return f"{{{parameter}}}" in self.verb


def what_players_do(game: Game, spelling: str) -> str:
    """Returns words to follow "players who" or "you", such as "knock at 25" or "play as expert"."""
    phrase = _phrase_for(game, spelling)
    return phrase.verb if phrase else f"play as {spelling}"


def mention(game: Game, player: Player, among: Sequence[Player] = (), opens_sentence: bool = False) -> str:
    """Returns what a sentence calls a player: "Anna", "knocking at 25", or else the policy's spelling.

    It is the spelling too where the words would also fit another of the players in `among`.
    """
    noun = _noun_for(game, player)
    is_ambiguous = any(other != player and _noun_for(game, other) == noun for other in among)
    if not noun or is_ambiguous:
        return player.label
    return noun[0].upper() + noun[1:] if opens_sentence else noun


def _noun_for(game: Game, player: Player) -> str:
    phrase = None if player.name else _phrase_for(game, player.policy)
    return phrase.noun if phrase else ""


def _phrase_for(game: Game, spelling: str) -> Phrase | None:
    """Returns a built-in policy's phrase with its values, if that tells every parameter that is off its default."""
    head, _, typed_settings = spelling.strip().partition(":")
    builtin = next((each for each in game.load_policies() if each.name == fold(head)), None)
    if builtin is None or builtin.phrase is None:
        return None
    settings = Policy(head, head, builtin).with_settings(read_settings(typed_settings, "parameter")).settings
    changed = [option.name for option in builtin.options if settings[option.name] != option.default]
    if not all(map(builtin.phrase.tells, changed)):
        return None
    values = {name: spell_value(value) for name, value in settings.items()}
    return Phrase(builtin.phrase.verb.format_map(values), builtin.phrase.noun.format_map(values))
