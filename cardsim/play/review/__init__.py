"""Goes through a game: what each move cost, and what each player's cards were worth."""
