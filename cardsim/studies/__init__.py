"""The studies, one to a module. See `cardsim.runs.study` for what a module must hold."""
