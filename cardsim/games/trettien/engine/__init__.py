"""Trettien's engine.

house_rules  the house rules, as numbers
scoring      what a hand is worth
rules        every other rule, each as a function of one game
dealing      where the cards come from
moves        a move as a number
three_cards  helpers for a hand or a middle
state        the games in the lanes
turns        applies the rules of a turn to all lanes
rounds       applies the rules of a round's start and end to all lanes
parking      moves games into lanes and out of them
driver       plays a batch of games
"""
