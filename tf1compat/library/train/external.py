"""Optimizers that run outside the graph, on all variables packed into one vector."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tf1compat.graph.nodes import Tensor
from tf1compat.library.platform import logging
from tf1compat.library.variables.variable import Variable, trainable_variables
from tf1compat.ops.arrays import joining, shaping, sources
from tf1compat.ops.derivatives.gradients import gradients


class ExternalOptimizerInterface:
    """Subclasses define `_minimize`."""

    def __init__(
        self,
        loss: Tensor,
        var_list: Sequence[Variable] | None = None,
        equalities: Sequence[Tensor] | None = None,
        inequalities: Sequence[Tensor] | None = None,
        var_to_bounds: Any = None,
        **optimizer_kwargs: Any,
    ) -> None:
        self._loss, self.optimizer_kwargs = loss, optimizer_kwargs
        self._vars = trainable_variables() if var_list is None else list(var_list)
        self._equalities, self._inequalities = equalities or [], inequalities or []
        self._slopes = {
            y: self._packed_gradient(y) for y in [loss, *self._equalities, *self._inequalities]
        }
        self._packed_bounds = None
        if var_to_bounds is not None:
            ends = zip(*(var_to_bounds.get(v, (-np.inf, np.inf)) for v in self._vars))
            self._packed_bounds = list(zip(*map(self._pack, ends)))

    def _packed_gradient(self, y: Tensor) -> Tensor:
        pairs = zip(gradients(y, self._vars), self._vars)
        dense = (sources.zeros_like(v) if g is None else g for g, v in pairs)
        return joining.concat([shaping.reshape(g, [-1]) for g in dense], 0)

    def _pack(self, values: Sequence[Any]) -> np.ndarray:
        whole = (np.broadcast_to(x, v.shape.as_list()) for x, v in zip(values, self._vars))
        return np.concatenate([x.ravel() for x in whole]).astype(np.float64)

    def _unpack(self, packed: np.ndarray) -> dict[Variable, np.ndarray]:
        ends = list(itertools.accumulate(v.shape.num_elements() or 0 for v in self._vars))
        return {v: x.reshape(v.shape.as_list()) for v, x in zip(self._vars, np.split(packed, ends))}

    def minimize(
        self,
        session: Any = None,
        feed_dict: Any = None,
        fetches: Any = None,
        step_callback: Callable[..., Any] | None = None,
        loss_callback: Callable[..., Any] | None = None,
        **run_kwargs: Any,
    ) -> None:
        session = self._loss.graph.session_for("minimize", session) if session is None else session

        def evaluate(wanted: Any, packed: np.ndarray) -> Any:
            feeds = dict(feed_dict or {})
            for variable, value in self._unpack(packed).items():
                if variable.dtype.is_ref:
                    feeds[variable] = value
                else:  # A resource variable has no one tensor to feed.
                    variable.load(value, session)
            return session.run(wanted, feeds, **run_kwargs)

        def loss_and_gradient(packed: np.ndarray) -> Any:
            wanted = self._loss, self._slopes[self._loss], list(fetches or ())
            loss, gradient, fetched = evaluate(wanted, packed)
            if loss_callback:
                loss_callback(*fetched)
            return loss, gradient

        def functions(tensors: Any) -> list[Callable[..., Any]]:
            return [lambda packed, y=y: evaluate(y, packed) for y in tensors]

        best = self._minimize(
            initial_val=self._pack(session.run(self._vars)),
            loss_grad_func=loss_and_gradient,
            equality_funcs=functions(self._equalities),
            equality_grad_funcs=functions(map(self._slopes.get, self._equalities)),
            inequality_funcs=functions(self._inequalities),
            inequality_grad_funcs=functions(map(self._slopes.get, self._inequalities)),
            packed_bounds=self._packed_bounds,
            step_callback=step_callback or (lambda packed: None),
            optimizer_kwargs=self.optimizer_kwargs,
        )
        for variable, value in self._unpack(best).items():
            variable.load(value, session)

    def _minimize(self, **problem: Any) -> np.ndarray:
        raise NotImplementedError(f"{type(self).__name__} lacks _minimize")


class ScipyOptimizerInterface(ExternalOptimizerInterface):
    """Minimizes a loss with scipy.optimize.minimize."""

    def _minimize(self, **problem: Any) -> np.ndarray:
        import scipy.optimize

        def doubled(function: Callable[..., Any]) -> Callable[..., Any]:
            return lambda packed: np.asarray(function(packed), np.float64)

        def objective(packed: np.ndarray) -> tuple[float, np.ndarray]:
            loss, gradient = problem["loss_grad_func"](packed)
            return np.asarray(loss).item(), gradient.astype(np.float64)

        options = {"method": "L-BFGS-B", **problem["optimizer_kwargs"]}
        constraints = [
            {"type": kind, "fun": doubled(function), "jac": doubled(slope)}
            for kind, key in [("eq", "equality"), ("ineq", "inequality")]
            for function, slope in zip(problem[f"{key}_funcs"], problem[f"{key}_grad_funcs"])
        ]
        ours = {"jac": True, "constraints": constraints, "bounds": problem["packed_bounds"]}
        ours["callback"] = problem["step_callback"]
        for key in ours.keys() & options.keys():
            raise ValueError(f"Optimizer keyword arg '{key}' is set automatically.")
        result = scipy.optimize.minimize(objective, problem["initial_val"], **ours, **options)
        logging.info(
            "Optimization terminated with:\n  Message: %s\n  Objective function value: %f",
            result.message,
            result.fun,
        )
        return result.x
