"""The release, and the version of what its engines compute."""

__version__ = "2.0.0"

# Raise this whenever a seed gives other games than before, so that old runs are never extended with new ones.
ENGINE_VERSION = 1
