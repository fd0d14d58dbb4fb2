"""The files that `new-game` and `new-policy` write for a game of your own."""
