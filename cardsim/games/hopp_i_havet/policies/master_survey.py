"""Works out, once per turn, what the opponents' asks suggest beyond what they prove.

An attentive player who knows of a sure hit takes it before guessing. So one who guessed, while someone else was
known to hold a rank, had none of that rank. Only the card that they then drew can be of it.
"""

from typing import Annotated

from cardsim.compiled.datatypes import Doubles, Long, Longs
from cardsim.compiled.jit import inline
from cardsim.compiled.state import State, layout_of
from cardsim.compiled.words import index, pick, wide
from cardsim.games.hopp_i_havet.engine.hands import count_members, ranks_in
from cardsim.games.hopp_i_havet.engine.notes import noted_ask
from cardsim.games.hopp_i_havet.engine.state import HISTORY, MAX_PLAYERS, seat_at
from cardsim.games.hopp_i_havet.policies.hit_chances import Whereabouts, chance_of_any, places_with
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, View

_ASKS_LOOKED_BACK = 48
_NEVER = HISTORY  # asks ago


class MasterSurvey(State):
    # For each player, counted from you.
    asks_since_miss: Annotated[Longs, MAX_PLAYERS]  # by anyone, since their latest miss. It may be _NEVER.
    repeats: Annotated[Longs, MAX_PLAYERS]  # their misses in a row that showed no new rank
    ranks_shown: Annotated[Longs, MAX_PLAYERS]

    # For the rank that was last surveyed, if all opponents are attentive.
    places: Annotated[Longs, MAX_PLAYERS]
    chance: Annotated[Doubles, MAX_PLAYERS]  # that each holds it
    all_places: Long  # the sea's too


MASTER_SURVEY = layout_of(MasterSurvey)


@inline
def survey_asks(view: View, survey: MasterSurvey) -> None:
    """Reads the latest asks, from the last one back."""
    for player in range(view.players):
        survey.asks_since_miss[player] = _NEVER
        survey.repeats[player] = 0
        survey.ranks_shown[player] = count_members(ranks_in(view._known_hand(player)))

    has_shown_new_rank = 0  # a set of players
    for back in range(1, min(view.asks, _ASKS_LOOKED_BACK) + 1):
        ask = noted_ask(view._seen, view._lane, view.asks - back)
        if ask.cards_got > 0:
            continue
        from_you = ask.asker_seat - (view.seat - 1)
        player = pick(from_you < 0, from_you + view.players, from_you)
        row = index(player)
        survey.asks_since_miss[row] = min(survey.asks_since_miss[row], back)
        is_repeat = _asks_since_shown(view, player, ask.rank + LOWEST_RANK) > back
        has_shown_new_rank |= wide(not is_repeat) << player
        survey.repeats[row] += (has_shown_new_rank >> player) & 1 == 0


@inline
def _asks_since_shown(view: View, player: int, rank: int) -> int:
    """Returns how many asks ago a player first asked for a rank that they are known to hold, or else 0."""
    if view.known(player, rank) == 0 or view.open_hands:
        return 0
    first_ask = view._seen.first_ask[view._lane, seat_at(view._seen, view._lane, player), index(rank - LOWEST_RANK)]
    return (view.asks - wide(first_ask)) % HISTORY


@inline
def survey_rank(view: View, survey: MasterSurvey, rank: int, whereabouts: Whereabouts) -> None:
    """Fills in where the loose cards of a rank are likely to be. `survey_asks` comes first."""
    shown_for = 0
    for player in range(view.players):
        shown_for = max(shown_for, _asks_since_shown(view, player, rank))

    survey.all_places = view.sea
    for opponent in range(1, view.players):
        places = places_with(view, opponent, rank)
        has_passed_it_over = view.known(opponent, rank) == 0 and survey.asks_since_miss[opponent] < shown_for
        survey.places[opponent] = pick(has_passed_it_over, min(places, 1), places)
        survey.all_places += survey.places[opponent]

    likely = Whereabouts(whereabouts.located, whereabouts.loose, survey.all_places)
    for opponent in range(1, view.players):
        is_sure = view.known(opponent, rank) > 0
        survey.chance[opponent] = 1.0 if is_sure else chance_of_any(survey.places[opponent], likely)
