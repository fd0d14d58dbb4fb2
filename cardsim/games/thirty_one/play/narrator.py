"""Tells the story of a game in rounds, by playing it again. So a match that nobody reads spends no time on words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cardsim.core.match import Line
from cardsim.games.thirty_one.engine.rules import UNRANKED
from cardsim.games.thirty_one.play import narration

if TYPE_CHECKING:
    from cardsim.games.thirty_one.play.match import SharedMatch, Showdown


def narrate(match: SharedMatch) -> list[Line]:
    again = type(match)(match.rules, match.players)
    lines = []
    for number, played_round in enumerate(match.rounds, 1):
        lines.append(Line(f"\nRound {number}. Lives: {narration.describe_lives(again.lives)}."))
        again.open_round(played_round.cards)
        lines += _narrate_deal(again)
        for played in played_round.moves:
            move_line, *later_lines = again.play_and_narrate(played.move)
            lines += [move_line._replace(tells_move=True), *later_lines]
        if played_round.showdown:
            lines += map(Line, _describe_showdown(again, played_round.showdown))
    if match.to_move is None:
        lines.append(Line(match.describe_winners()))
    return lines


def _narrate_deal(match: SharedMatch) -> list[Line]:
    lines = [
        Line(f"  Seat {seat + 1} is dealt {match.describe_hand(position)}.", owner=seat)
        for position, seat in enumerate(match.rounds[-1].seats)
    ]
    return lines + match.narrate_table() if match.is_round_open else lines


def _describe_showdown(match: SharedMatch, showdown: Showdown) -> list[str]:
    """Call it when the round has just been closed."""
    positions = dict(sorted((seat, position) for position, seat in enumerate(match.rounds[-1].seats)))
    lines = [f"  {narration.describe_ending(showdown.ending, max(showdown.values))}:"]
    lines += [f"    Seat {seat + 1}: {match.describe_hand(position)}" for seat, position in positions.items()]
    if not any(showdown.losses):
        return [*lines, "  Nobody loses a life."]

    for seat, position in positions.items():
        if showdown.losses[position] > 0:
            lines.append(f"  Seat {seat + 1} {narration.describe_loss(showdown.losses[position], match.lives[seat])}.")
    for seat, position in positions.items():
        if showdown.losses[position] == 0 and showdown.values[position] == min(showdown.values):
            lines.append(f"  Seat {seat + 1} ties, but {_why_spared(match, position)}.")
    return lines


def _why_spared(match: SharedMatch, position: int) -> str:
    """Tells why a hand of the lowest value has lost nothing, where another has."""
    if match.hidden.lowest_triple_rank[0] < match.hidden.triple_rank[position, 0] < UNRANKED:
        return "has the higher three of a kind"
    return "is safe as the knocker"
