"""Telling bad input from a fault of ours, when a kernel raises."""

from __future__ import annotations

import re
import traceback

from tf1compat.errors import InternalError, InvalidArgumentError, OpError
from tf1compat.graph.nodes import Operation

REPORTED = (OpError, TypeError, ValueError, LookupError, ArithmeticError, AttributeError)
_ABOUT_SIZES = re.compile(r"shape|dimension|size|rank|axis|axes|indices|0-d", re.IGNORECASE)


def _is_about_input(error: Exception) -> bool:
    """NumPy refuses bad shapes and indices with these types. JAX also uses TypeError."""
    if not isinstance(error, TypeError):
        return isinstance(error, ValueError | IndexError | ArithmeticError)
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    is_jax = frame.f_globals["__name__"].startswith("jax")
    return type(error) is TypeError and is_jax and bool(_ABOUT_SIZES.search(str(error)))


def reported(error: Exception, op: Operation) -> OpError:
    if isinstance(error, OpError):
        error.op = error.op or op.original
        return error
    if _is_about_input(error):
        result = InvalidArgumentError.of(str(error), op.original)
    else:
        message = f"tf1compat failed in {op.type} with {type(error).__name__}: {error}"
        result = InternalError.of(message, op.original)
    result.__cause__ = error
    return result
