"""The parts of Hermes that are no plugin interface."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any


def internal(module: str, name: str) -> Any:
    """None on a version without it."""
    try:
        return getattr(importlib.import_module(module), name, None)
    except ImportError:
        return None


def wrap(module: str, name: str, wrapper: Callable[[Any], Any]) -> None:
    """Puts what `wrapper` makes of a function in its place, once."""
    original = internal(module, name)
    if original is not None and not hasattr(original, "iris_wrapped"):
        wrapped = wrapper(original)
        wrapped.iris_wrapped = True
        vars(importlib.import_module(module))[name] = wrapped
