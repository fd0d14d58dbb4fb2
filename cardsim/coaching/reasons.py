"""Says why one move is worse than another. A reason is data, and all its words are in this file."""

from cardsim.core import cards
from cardsim.core.belief import Reason, coaching_of
from cardsim.core.card_reading import read_cards
from cardsim.core.match import BaseMatch
from cardsim.search.ratings import Ratings
from cardsim.text.sayings import SEAT, Saying
from cardsim.text.wording import with_halves

# The words follow "It". Each tells of the move that is faulted, and "the other move" is the better one.
_WORDS = {
    # Trettien and Scat.
    "misses_31": "passes up {better_value}",
    "gives_31": "hands {seat} a sure 31, by leaving {cards}",
    "breaks_up_hand": "breaks up a hand of {value_before} and leaves {value}, where {better_value} can be had",
    "knocks_on_less": "knocks on {value}, while {better_value} lies open",
    "makes_less": "leaves the hand at {value}, where {better_value} can be had",
    "lets_card_go": "lets {cards} go, which would raise the hand from {value_before} to {better_value}",
    "risks_31": "leaves {cards}, and the chance that {seat} can make 31 rises from {better_chance} to {chance}",
    "leaves_good_hand": "leaves {cards} in the middle, worth {value} to whoever takes all three",
    "feeds_next_player": "leaves {cards} for {seat}, who is known to hold {held} and can then make {value} or more",
    "fewer_outs": "keeps fewer ways to 31: {count} of the unseen cards would get there, against {better_count}",
    # Hopp i havet.
    "misses_book": "passes up a sure book: {seat} is known to hold the {rank}",
    "misses_sure_hit": "passes up a sure hit: {seat} is known to hold {rank}",
    "sure_miss": "asks {seat} for {rank}, though the play shows that they have none",
    "hits_less": "has a {chance} chance to hit, against {better_chance} for the other ask",
    "shows_rank": "gives away that the hand has {rank}, while the other ask tells nothing new",
    # Any game, where no plain fact tells the moves apart.
    "loses_round_more": "loses a life in this round in {chance} of the play-outs, against {better_chance}",
    "wins_less": "goes on to win the game in {chance} of the play-outs, against {better_chance}",
}
# What a player does, who makes errors for one of those reasons again and again. It follows their name.
HEADINGS = {
    "misses_31": "passes up a 31",
    "gives_31": "leaves the next player a card for 31",
    "risks_31": "leaves the next player a card for 31",
    "breaks_up_hand": "breaks up a good hand",
    "knocks_on_less": "knocks while a better card lies open",
    "makes_less": "lets points go",
    "lets_card_go": "lets points go",
    "leaves_good_hand": "leaves a good hand in the middle",
    "feeds_next_player": "leaves a card that the next player collects",
    "fewer_outs": "keeps too few ways to 31",
    "misses_book": "passes up a sure hit",
    "misses_sure_hit": "passes up a sure hit",
    "sure_miss": "makes an ask that is sure to miss",
    "hits_less": "makes an ask that seldom hits",
    "shows_rank": "gives a secret rank away",
}
# A move that is clearly worse for one of these reasons is an error, however little the game then hangs on it.
PLAIN_ERRORS = ("misses_31", "gives_31")


def reason_against(match: BaseMatch, move: int, better: int, ratings: Ratings) -> Reason:
    """The ratings decide which move is better. This only picks the plainest difference that speaks for it."""
    if reason := coaching_of(match.game).fact_against(match, move, better, ratings.belief.worlds):
        return reason
    worse_row = ratings.moves.index(move)
    better_row = ratings.moves.index(better)
    loses_more = ratings.lives_lost.difference(worse_row, better_row).low > 0
    kind, shares = ("loses_round_more", ratings.lives_lost) if loses_more else ("wins_less", ratings.wins)
    return Reason(kind, {"chance": shares.interval(worse_row), "better_chance": shares.interval(better_row)})


def as_saying(reason: Reason) -> Saying:
    """Returns words that can follow "It"."""
    return Saying(_WORDS[reason.kind], **{name: _fact_in_words(name, fact) for name, fact in reason.facts.items()})


def in_words(reason: Reason, match: BaseMatch) -> str:
    return match.say(as_saying(reason))


def _fact_in_words(name: str, fact: object) -> Saying | str | int:
    if name == SEAT:
        return int(str(fact))
    if name in ("cards", "held"):
        return cards.show(read_cards(fact))
    if name == "rank":
        return Saying(cards.PLURALS[cards.RANKS.index(str(fact))])
    return with_halves(fact) if "value" in name else Saying(str(fact))
