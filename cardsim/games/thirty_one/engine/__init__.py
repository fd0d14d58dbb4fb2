"""The part of the engine that Trettien and Scat share.

house_rules  the shared house rules, as numbers
scoring      what a hand is worth
rules        knocking, the end of a round, the showdown and the lives, each as a function of one game
three_cards  helpers for three cards
state        the games in the lanes
turns        applies the rules at a turn's start and end to all lanes
rounds       applies the rules at a round's start and end to all lanes
parking      moves games into lanes and out of them
driver       plays a batch of games, with a game's own deal and turns
"""
