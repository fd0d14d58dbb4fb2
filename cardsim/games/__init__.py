"""The games, one to a package. `cardsim.core.game` says what each must provide."""
