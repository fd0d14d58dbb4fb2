"""Cards as records spell them, such as "10H"."""

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
SUITS = "CDHS"
DECK = [rank + suit for rank in RANKS for suit in SUITS]  # lowest first


def rank_of(card):
    return card[:-1]


def suit_of(card):
    return card[-1]
