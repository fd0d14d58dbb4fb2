"""Hopp i havet: its names, house rules and statistics."""

from cardsim.core.game import Game, Rate, Rules
from cardsim.errors import InputError
from cardsim.text.options import Option


def hand_size(rules: Rules, players: int) -> int:
    return (7 if players <= 3 else 5) if rules["hand_size"] == "auto" else int(rules["hand_size"])


def _check(rules: Rules, players: int) -> None:
    if hand_size(rules, players) * players > 51:
        raise InputError(
            f"hand_size={rules['hand_size']} leaves no card for the sea with {players} players. "
            f"Use a hand_size of at most {51 // players}, or fewer players."
        )


GAME = Game(
    name="hopp-i-havet",
    title="Hopp i havet",
    also_known_as=("Go Fish", "Finns i sjön"),
    package=__name__,
    players=range(2, 7),
    summary=(
        "On a turn you ask another player for a rank that you hold. They hand over all that they have of it and "
        "you go on; if they have none you draw from the sea, and go on only if the card is of that rank. Four of "
        "a rank is a book. The game ends when the sea is empty or someone lays their last cards down, "
        "and most books wins."
    ),
    house_rules=(
        Option("books_to_win", "none", "The game also ends when someone has this many books.", ("none",), (1, 13)),
        Option(
            "hand_size",
            "auto",
            "Cards dealt to each. auto: 7 up to three players, then 5.",
            ("auto",),
            (1, 25),
        ),
        Option("open_hands", False, "Every policy sees every hand."),
        Option(
            "ending",
            "sea_or_booked_out",
            "any_empty_hand: giving one's last card away ends the game too. all_books: play until all are down.",
            ("sea_or_booked_out", "any_empty_hand", "all_books"),
        ),
        Option("lucky_draw", True, "Drawing the rank asked for keeps the turn."),
        Option("turn_passes_to", "left", "Who moves after a miss.", ("left", "asked")),
        Option("book_size", 4, "Cards in a book. 2: pairs, as small children play.", (4, 2)),
    ),
    check=_check,
    counters=(
        "asks",
        "hits",
        "books",
        "sea_empty",
        "booked_out",
        "hand_given",
        "enough_books",
        "all_books",
        "stalls",
    ),
    rates=(
        Rate("hit_rate", "hits", "asks", share=True),
        Rate("books_per_game", "books"),
        Rate("ended_by_empty_sea", "sea_empty", share=True),
        Rate("ended_by_booking_out", "booked_out", share=True),
        Rate("ended_by_giving_last_card", "hand_given", share=True),
        Rate("ended_by_books_to_win", "enough_books", share=True),
        Rate("ended_by_all_books", "all_books", share=True),
        Rate("games_stalled", "stalls", share=True),
    ),
    usual_policy="memory",
    usual_sweep=("memory", "recall=0..1:0.2"),
)
