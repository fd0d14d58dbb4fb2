"""Tells how a game in rounds stands, and how it got there.

The story is told by playing the game again. So a match that nobody reads spends no time on words.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from cardsim.core.match import Line
from cardsim.games.thirty_one.engine.house_rules import THIRTY_ONE
from cardsim.games.thirty_one.engine.rules import UNRANKED
from cardsim.games.thirty_one.play import narration
from cardsim.games.thirty_one.play.rounds import Showdown
from cardsim.text.cards import UNSEEN, show

if TYPE_CHECKING:
    from cardsim.games.thirty_one.play.match import SharedMatch


def describe_position(match: SharedMatch) -> str:
    """Returns what the player to move sees."""
    view = match.view
    lines = [f"Round {view.round}, turn {view.turn}. Lives: {_describe_lives(match)}."]
    for opponent in range(1, view.players):
        name = match.name_of(match.seat_at((match.seen.position + opponent) % view.players))
        if known := [card for card in view.known(opponent) if card != match.unknown]:
            lines.append(f"{name} is known to hold {show(known)}.")
        if view.knocker == opponent:
            lines.append(f"{name} has knocked, so this is the last turn.")
    hand = describe_hand(match, match.seen.position)
    lines.append(f"{match.name_of(view.seat - 1)} holds {hand}. {match.describe_table()}")
    return "\n".join(lines)


def describe_hand(match: SharedMatch, position: int) -> str:
    return _with_value(match.known_hand(position), int(match.hidden.values[position, 0]))


def _with_value(hand: list[int], value: int) -> str:
    return show(hand) if UNSEEN in hand else f"{show(hand)} ({narration.describe_value(value)})"


def _describe_lives(match: SharedMatch) -> str:
    """Returns the lives of the players who are still in."""
    still_in = {match.mention(seat): lives for seat, lives in enumerate(match.lives) if lives is not None}
    return ", ".join(f"{name} has {lives}" if lives > 0 else f"{name} swims" for name, lives in still_in.items())


def narrate(match: SharedMatch) -> list[Line]:
    again = match.restarted()
    lines = []
    for number, played_round in enumerate(match.rounds, 1):
        lines.append(Line(f"\nRound {number}. Lives: {_describe_lives(again)}."))
        again.open_round(played_round.cards, played_round.gaps)
        lines += _narrate_deal(again)
        for played in played_round.moves:
            move_line, *later_lines = again.play_and_narrate(played.move)
            lines += [move_line._replace(tells_move=True), *later_lines]
        if played_round.showdown:
            lines += map(Line, _describe_showdown(again, played_round.showdown))
    if match.to_move is None and not match.missing_for_result():
        lines.append(Line(match.describe_winners()))
    return lines


def _narrate_deal(match: SharedMatch) -> list[Line]:
    lines = [
        Line(f"  {match.name_of(seat)} is dealt {describe_hand(match, position)}.", owner=seat)
        for position, seat in enumerate(match.rounds[-1].seats)
    ]
    return lines + match.narrate_table() if match.is_round_open else lines


def _describe_showdown(match: SharedMatch, showdown: Showdown) -> list[str]:
    """Call it when the round has just been closed."""
    seats = match.rounds[-1].seats
    positions = sorted(range(len(seats)), key=seats.__getitem__)
    names = [match.name_of(seat) for seat in seats]
    highest = max([THIRTY_ONE, *(showdown.values[each] for each in positions if showdown.is_hand_known(each))])
    lines = [f"  {narration.describe_ending(showdown.ending, highest)}:"]
    lines += [f"    {names[each]}: {_with_value(showdown.hands[each], showdown.values[each])}" for each in positions]
    if not showdown.is_decided:
        return lines
    if not any(showdown.losses):
        return [*lines, "  Nobody loses a life."]

    for position in positions:
        if loss := showdown.losses[position]:
            lines.append(f"  {names[position]} {narration.describe_loss(loss, match.lives[seats[position]])}.")
    are_all_known = all(map(showdown.is_hand_known, positions))
    for position in positions:
        if are_all_known and showdown.losses[position] == 0 and showdown.values[position] == min(showdown.values):
            lines.append(f"  {names[position]} ties, but {_why_spared(match, position)}.")
    return lines


def _why_spared(match: SharedMatch, position: int) -> str:
    """Tells why a hand of the lowest value has lost nothing, where another has."""
    if match.hidden.lowest_triple_rank[0] < match.hidden.triple_rank[position, 0] < UNRANKED:
        return "has the higher three of a kind"
    return "is safe as the knocker"
