"""The release, and the version of what its engines compute."""

__version__ = "2.0.0"

# Raise this whenever a seed gives other games than before. A stored run then says that its seed will not repeat it.
ENGINE_VERSION = 2
