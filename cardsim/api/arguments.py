"""The types of the public functions' arguments."""

from cardsim.runs.options import Count, File, Policies, Policy, Rules

__all__ = ["Count", "File", "Policies", "Policy", "Rules"]
