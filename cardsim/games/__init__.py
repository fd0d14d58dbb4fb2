"""The built-in games, what Trettien and Scat share, and the maker of plain games. See docs/architecture.md."""
