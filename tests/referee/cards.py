RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
DECK = [rank + suit for rank in RANKS for suit in "CDHS"]


def rank(card):
    return card[:-1]


def order(card):
    return DECK.index(card)
