"""Trettien's own part of its engine. `cardsim.games.thirty_one.engine` has the part that it shares with Scat.

house_rules  its own house rules, as numbers
rules        the rules of a turn, each as a function of one game
best_swap    the best that one swap can make of a hand
dealing      where the cards come from
moves        a move as a number
legal_moves  lists the legal moves of one game
state        what it adds to the games in the lanes
turns        applies the rules of a turn to all lanes
rounds       opens rounds in all lanes
driver       puts the engine together
"""
