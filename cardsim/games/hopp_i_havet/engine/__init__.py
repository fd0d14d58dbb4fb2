"""Hopp i havet's engine.

house_rules  the house rules, as numbers
rules        the rules, each as a function of one game
dealing      shuffles, and deals a game
hands        a hand as one number
moves        a move as a number
legal_moves  lists the legal moves of one game
state        the games in the lanes
turns        applies the rules of a turn to all lanes
notes        what an attentive player remembers of the asks
driver       plays a batch of games
"""
