"""The games, one to a folder. `cardsim.game` says what a folder must provide."""
