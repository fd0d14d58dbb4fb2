"""Hopp i havet: its names, house rules and statistics."""

from cardsim.core.cards import CARD_COUNT
from cardsim.core.game import Game, Rate, Rules, UsualSweep
from cardsim.errors import InputError
from cardsim.text.options import ANY, Option, Value
from cardsim.text.wording import counted, join_sentences

HOUSE_RULES = (
    Option(
        "books_to_win",
        "none",
        "The game also ends when someone has this many books.",
        choices=("none",),
        span=(1, 13),
        words={"none": "no goal of books", 1: "the first book wins", ANY: "{} books win"},
    ),
    Option(
        "hand_size",
        "auto",
        "Cards dealt to each. auto: 7 up to three players, then 5.",
        choices=("auto",),
        span=(1, 25),
        words={"auto": "the usual deal", 1: "1 card each", ANY: "{} cards each"},
    ),
    Option("open_hands", False, "Every policy sees every hand.", words={True: "open hands", False: "hidden hands"}),
    Option(
        "ending",
        "sea_or_booked_out",
        "any_empty_hand: giving one's last card away ends the game too. all_books: play until all are down.",
        choices=("sea_or_booked_out", "any_empty_hand", "all_books"),
        words={
            "sea_or_booked_out": "laying your last cards down ends the game",
            "any_empty_hand": "any empty hand ends the game",
            "all_books": "play until all books are down",
        },
    ),
    Option(
        "lucky_draw",
        True,
        "Drawing the rank asked for keeps the turn.",
        words={True: "a lucky draw keeps the turn", False: "every draw ends the turn"},
    ),
    Option(
        "turn_passes_to",
        "left",
        "Who moves after a miss.",
        choices=("left", "asked"),
        words={"left": "the turn passes to the left", "asked": "the turn passes to whoever was asked"},
    ),
    Option(
        "book_size",
        4,
        "Cards in a book. 2: pairs, as small children play.",
        choices=(4, 2),
        words={4: "books of four", 2: "pairs as books"},
    ),
    Option(
        "refill",
        1,
        "Cards drawn by a player who is to ask with an empty hand.",
        span=(1, 7),
        words={ANY: "an empty hand draws {}"},
    ),
)

_ENDINGS = {
    "sea_or_booked_out": "The game ends when the sea is empty, or someone lays their last cards down.",
    "any_empty_hand": "The game ends when the sea is empty, or someone has no cards left.",
    "all_books": "The game goes on until all books are down.",
}


def _summary(rules: Rules) -> str:
    hand = "7 cards, or 5 with four players or more" if rules["hand_size"] == "auto" else _cards(rules["hand_size"])
    can_hand_be_empty = rules["ending"] != "any_empty_hand"
    goal = rules["books_to_win"]
    return join_sentences(
        f"Everyone is dealt {hand}.",
        "All hands lie open." if rules["open_hands"] else "",
        "On a turn you ask another player for a rank that you hold.",
        "They hand over all that they have of it, and you go on. If they have none, you draw from the sea.",
        "You then go on only if the card is of that rank." if rules["lucky_draw"] else "That always ends your turn.",
        "The turn passes to the player that you asked." if rules["turn_passes_to"] == "asked" else "",
        f"If you are to ask with an empty hand, you first draw {_cards(rules['refill'])}." if can_hand_be_empty else "",
        "Four of a rank is a book." if rules["book_size"] == 4 else "A pair is a book.",
        _ENDINGS[str(rules["ending"])],
        "" if goal == "none" else f"It ends sooner if someone has {counted(int(goal), 'book')}.",
        "Most books wins.",
    )


def _cards(count: Value) -> str:
    return counted(int(count), "card")


def hand_size(rules: Rules, players: int) -> int:
    """Up to three players are dealt seven cards each, and more are dealt five, unless hand_size says otherwise."""
    if rules["hand_size"] == "auto":
        return 7 if players <= 3 else 5
    return int(rules["hand_size"])


def largest_hand_size(players: int) -> int:
    """The deal must leave a card for the sea."""
    return (CARD_COUNT - 1) // players


def _check_hand_size(rules: Rules, players: int) -> None:
    if hand_size(rules, players) > largest_hand_size(players):
        raise InputError(
            f"hand_size={rules['hand_size']} leaves no card for the sea with {players} players. "
            f"Use a hand_size of at most {largest_hand_size(players)}, or fewer players."
        )


GAME = Game(
    name="hopp-i-havet",
    title="Hopp i havet",
    also_known_as=("Go Fish", "Finns i sjön"),
    other_names=("Fisk", "Fish", "Finns i sjon"),
    package=__name__,
    players=range(2, 7),
    summary=_summary,
    house_rules=HOUSE_RULES,
    check_playable=_check_hand_size,
    counters=("asks", "hits", "books", "sea_empty", "booked_out", "hand_given", "enough_books", "all_books", "stalls"),
    rates=(
        Rate("hit_rate", "hits", per="asks", is_share=True, words="asks that got cards"),
        Rate("books_per_game", "books"),
        Rate("ended_by_empty_sea", "sea_empty", is_share=True),
        Rate("ended_by_booking_out", "booked_out", is_share=True, words="ended by laying the last cards down"),
        Rate("ended_by_giving_last_card", "hand_given", is_share=True),
        Rate("ended_by_books_to_win", "enough_books", is_share=True, words="ended by a goal of books"),
        Rate("ended_by_all_books", "all_books", is_share=True),
        Rate("games_stalled", "stalls", is_share=True, words="games that got stuck"),
    ),
    policy_names=("random", "memory", "greedy", "most_drawn", "just_drawn", "person", "expert", "master", "coach"),
    usual_policy="memory",
    trained_policies=("expert", "master"),
    usual_sweep=UsualSweep(policy="memory", parameter="recall", values="0..1:0.2"),
    example_position='--hand "2C 2D 5H 9S KD"',
)
