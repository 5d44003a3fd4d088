"""All that can be asked of the engine. The daemon serves each over HTTP; without one, a command runs it."""

from wayside.operations import discovery, forgetting, interests, preferences, profile, suggestions
from wayside.operations.registry import OPERATIONS, Operation

__all__ = [
    "OPERATIONS",
    "Operation",
    "discovery",
    "forgetting",
    "interests",
    "preferences",
    "profile",
    "suggestions",
]
