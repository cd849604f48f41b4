"""Cells made of other cells."""

from __future__ import annotations

import hashlib
import itertools
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import nest
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.folding import constant_value
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import device, name_scope
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.nn.dropout import dropout
from tf1compat.library.rnn.base import LSTMStateTuple, RNNCell, assert_like_rnncell
from tf1compat.library.variables.scope import variable_scope
from tf1compat.ops.arrays.joining import concat
from tf1compat.ops.arrays.slicing import slice_
from tf1compat.ops.control.tensor_array import TensorArray
from tf1compat.ops.math.elementwise import floor
from tf1compat.ops.randomness.random import random_uniform


class MultiRNNCell(RNNCell):
    """Cells in layers, each fed by the one before."""

    def __init__(self, cells: Sequence[Any], state_is_tuple: bool = True) -> None:
        super().__init__()
        if not cells:
            raise ValueError("Must specify at least one cell for MultiRNNCell.")
        if not nest.is_sequence(cells):
            raise TypeError(f"cells must be a list or tuple, but saw: {cells}.")
        if not state_is_tuple and any(nest.is_sequence(cell.state_size) for cell in cells):
            raise ValueError(
                "Some cells return tuples of states, but the flag state_is_tuple is not set."
            )
        self._cells, self._state_is_tuple = cells, state_is_tuple

    @property
    def state_size(self) -> Any:
        sizes = tuple(cell.state_size for cell in self._cells)
        return sizes if self._state_is_tuple else sum(sizes)

    @property
    def output_size(self) -> Any:
        return self._cells[-1].output_size

    def _zero_state(self, batch_size: TensorLike, dtype: Any) -> Any:
        if self._state_is_tuple:
            return tuple(cell.zero_state(batch_size, dtype) for cell in self._cells)
        return super()._zero_state(batch_size, dtype)

    def _share(self, state: Any, index: int) -> Any:
        if not self._state_is_tuple:
            *before, size = (cell.state_size for cell in self._cells[: index + 1])
            return slice_(state, [0, sum(before)], [-1, size])
        if not nest.is_sequence(state):
            raise ValueError(
                f"Expected state to be a tuple of length {len(self._cells)}, but received: {state}"
            )
        return state[index]

    def call(self, inputs: Any, state: Any) -> Any:
        states = []
        for index, cell in enumerate(self._cells):
            with variable_scope(f"cell_{index}"):
                inputs, later = cell(inputs, self._share(state, index))
            states.append(later)
        return inputs, tuple(states) if self._state_is_tuple else concat(states, 1)


class Wrapper(RNNCell):
    """Has the sizes and the state of the cell inside."""

    def __init__(self, cell: Any, **options: Any) -> None:
        super().__init__(**options)
        assert_like_rnncell("cell", cell)
        self.cell = self._cell = cell

    @property
    def wrapped_cell(self) -> Any:
        return self._cell

    @property
    def state_size(self) -> Any:
        return self._cell.state_size

    @property
    def output_size(self) -> Any:
        return self._cell.output_size

    def _zero_state(self, batch_size: TensorLike, dtype: Any) -> Any:
        return self._cell.zero_state(batch_size, dtype)


class CompiledWrapper(Wrapper):
    """Every cell is compiled here."""

    @declare(ignores="compile_stateful")
    def __init__(self, cell: Any, compile_stateful: bool = False) -> None:
        super().__init__(cell)

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
        return self._cell(inputs, state, scope=scope)


class ResidualWrapper(Wrapper):
    """A cell whose input is added to its output."""

    def __init__(self, cell: Any, residual_fn: Any = None, **options: Any) -> None:
        super().__init__(cell, **options)
        self._residual_fn = residual_fn

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
        outputs, state = self._cell(inputs, state, scope=scope)
        if self._residual_fn:
            return self._residual_fn(inputs, outputs), state
        for x, y in zip(nest.flatten(inputs), nest.flatten(outputs)):
            x.shape.assert_is_compatible_with(y.shape)
        return nest.map_structure(operator.add, inputs, outputs), state


class DeviceWrapper(Wrapper):
    """A cell whose ops name a device."""

    def __init__(self, cell: Any, device: Any, **options: Any) -> None:
        super().__init__(cell, **options)
        self._device = device

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
        with device(self._device):
            return self._cell(inputs, state, scope=scope)


def _all_but_memory(state: Any) -> Any:
    if isinstance(state, LSTMStateTuple):
        return LSTMStateTuple(c=False, h=True)
    return not isinstance(state, TensorArray)


def _probability(name: str, value: TensorLike) -> Any:
    tensor = convert_to_tensor(value)
    known = constant_value(tensor)
    if known is not None and not 0 <= known <= 1:
        raise ValueError(f"Parameter {name} must be between 0 and 1: {known}")
    return tensor if known is None else float(known)


def _drops(keep_prob: Any) -> bool:
    return not isinstance(keep_prob, float) or keep_prob < 1


class DropoutWrapper(Wrapper):
    """A cell with dropout on its input, output or state."""

    def __init__(
        self,
        cell: Any,
        input_keep_prob: TensorLike = 1.0,
        output_keep_prob: TensorLike = 1.0,
        state_keep_prob: TensorLike = 1.0,
        variational_recurrent: bool = False,
        input_size: Any = None,
        dtype: Any = None,
        seed: int | None = None,
        dropout_state_filter_visitor: Callable[[Any], Any] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(cell, dtype=dtype, **options)
        self._filter = dropout_state_filter_visitor or _all_but_memory
        if not callable(self._filter):
            raise TypeError("dropout_state_filter_visitor must be callable")
        with name_scope("DropoutWrapperInit"):
            self._input_keep_prob = _probability("input_keep_prob", input_keep_prob)
            self._state_keep_prob = _probability("state_keep_prob", state_keep_prob)
            self._output_keep_prob = _probability("output_keep_prob", output_keep_prob)
        self._seed = seed
        # Variational dropout draws once a run, for every step and every row of the batch.
        self._noise: dict[str, list[Tensor]] = {}
        if not variational_recurrent:
            return
        if dtype is None:
            raise ValueError("When variational_recurrent=True, dtype must be provided")
        if _drops(self._input_keep_prob):
            if input_size is None:
                raise ValueError("When variational_recurrent=True, input_size must be provided")
            self._draw("input", input_size, dtype)
        self._draw("state", cell.state_size, dtype)
        self._draw("output", cell.output_size, dtype)

    def _seed_for(self, place: str, index: int) -> int | None:
        if self._seed is None:
            return None
        digest = hashlib.md5(f"{self._seed}{place}_{index}".encode(), usedforsecurity=False)
        return int.from_bytes(digest.digest()[:4]) % 2**31

    def _draw(self, place: str, sizes: Any, dtype: Any) -> None:
        self._noise[place] = [
            random_uniform(
                concat([[1], TensorShape(size).as_list()], 0),
                seed=self._seed_for(place, index),
                dtype=dtype,
            )
            for index, size in enumerate(nest.flatten(sizes))
        ]

    def _dropped(self, place: str, values: Any, keep_prob: Any, choose: Any = None) -> Any:
        def visit(value: Any, wanted: Any, numbers: Iterator[int]) -> Any:
            wanted = wanted and (choose is None or choose(value))
            if wanted is not False and nest.is_sequence(value):
                each = nest.children(wanted) if nest.is_sequence(wanted) else itertools.repeat(True)
                pairs = zip(nest.children(value), each)
                return nest.rebuild(value, [visit(*pair, numbers) for pair in pairs])
            index = next(numbers)
            if not wanted:
                return value
            if self._noise:
                return value / keep_prob * floor(keep_prob + self._noise[place][index])
            return dropout(value, rate=1.0 - keep_prob, seed=self._seed_for(place, index))

        return visit(values, True, itertools.count()) if _drops(keep_prob) else values

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
        inputs = self._dropped("input", inputs, self._input_keep_prob)
        output, state = self._cell(inputs, state, scope=scope)
        state = self._dropped("state", state, self._state_keep_prob, self._filter)
        return self._dropped("output", output, self._output_keep_prob), state
