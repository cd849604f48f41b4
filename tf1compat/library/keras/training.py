"""The methods with which a model trains, evaluates and predicts."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Container, Mapping
from typing import Any

import numpy as np
import scipy.sparse

from tf1compat.declarations import declare
from tf1compat.graph.build import is_tensor
from tf1compat.library.keras import batches, by_name, losses, phase
from tf1compat.library.keras.batches import Arrays, Batch, Source, Stream
from tf1compat.library.keras.callbacks import CallbackList, History, ProgbarLogger
from tf1compat.library.keras.engine import KerasLayer
from tf1compat.library.keras.objective import Compiled, Head, Objective, per_output
from tf1compat.library.keras.optimizer import TFOptimizer
from tf1compat.library.platform import logging
from tf1compat.ops.sparsity.sparse import is_sparse

_THREADS = "max_queue_size workers use_multiprocessing"  # Generators run in the calling thread.
_SAME_SHAPE = losses.mean_squared_error, losses.binary_crossentropy, losses.categorical_crossentropy


def in_own_graph(method: Any) -> Any:
    """A model may be used while another graph is the default, as in a server's thread."""

    @functools.wraps(method)
    def inside(self: Any, *arguments: Any, **options: Any) -> Any:
        if not self.outputs:
            return method(self, *arguments, **options)
        with self.outputs[0].graph.as_default():
            return method(self, *arguments, **options)

    return inside


class Trainer(KerasLayer):
    inputs: Any = None
    outputs: Any = None
    input_names: list[str]
    output_names: list[str]
    optimizer: Any = None
    history: Any = None
    stop_training = False
    _compiled: Any = None
    _objective: Any = None

    def _connect_to(self, x: Any) -> None:
        """Give a model that has no inputs yet some that suit this data."""
        raise NotImplementedError

    @declare(refuses="distribute run_eagerly", ignores="experimental_run_tf_function")
    @in_own_graph
    def compile(
        self,
        optimizer: Any = "rmsprop",
        loss: Any = None,
        metrics: Any = None,
        loss_weights: Any = None,
        sample_weight_mode: Any = None,
        weighted_metrics: Any = None,
        target_tensors: Any = None,
        distribute: Any = None,
        *,
        run_eagerly: bool | None = None,
        experimental_run_tf_function: bool | None = None,
    ) -> None:
        optimizer = by_name.optimizer(optimizer)
        self.optimizer = optimizer if hasattr(optimizer, "get_updates") else TFOptimizer(optimizer)
        self.loss, self.loss_weights = {} if loss is None else loss, loss_weights
        settings = {"loss": self.loss, "metrics": metrics, "weighted_metrics": weighted_metrics}
        settings |= {"sample_weight_mode": sample_weight_mode, "loss_weights": loss_weights}
        self._compiled = Compiled(settings, target_tensors)
        self._objective = None
        if self.outputs:
            self._ready()

    def _ready(self) -> Objective:
        if self._compiled is None:
            raise RuntimeError("You must compile your model before training/testing.")
        if self._objective is None:
            self._objective = Objective(self, self._compiled)
            self.total_loss = self._objective.usual.total
        return self._objective

    metrics = property(lambda self: list(self._objective.metrics) if self._objective else [])
    metrics_names = property(
        lambda self: list(self._objective.names if self._objective else ["loss"])
    )

    @in_own_graph
    def reset_metrics(self) -> None:
        for metric in self._objective.stateful if self._objective else ():
            metric.reset_states()

    @in_own_graph
    def _make_train_function(self) -> Any:
        return self._ready().usual.train_step

    @in_own_graph
    def _make_predict_function(self) -> None:
        """Programs call this to make a model ready for other threads."""
        phase.get_session()

    @functools.cached_property
    def _fed(self) -> Any:
        """The inputs to feed, by name, and the updates of stateful layers."""
        pairs = zip(self.input_names, self.inputs)
        inputs = {
            name: x for name, x in pairs if is_sparse(x) or x.op.type.startswith("Placeholder")
        }
        stateful = [
            layer for layer in self._family() if layer.stateful and layer._updates and layer._calls
        ]
        updates = [op for layer in stateful for op in layer.get_updates_for(self.inputs)]
        for variable in self.weights:
            phase.track(variable)
        return inputs, updates

    def _standard(self, batch: Batch, mode: str, class_weight: Any = None) -> Batch:
        """A list of arrays for each of inputs, targets and weights, checked against the model."""
        x, y, weights = batch
        if not self.outputs:
            self._connect_to(x)
        inputs = self._fed[0]
        x = [*map(_as_input, batches.listed(x, list(inputs), "input"), inputs.items())]
        if mode == "predict":
            return x, [], []
        heads = [head for head in self._ready().heads if head.target is None]
        names = [head.name for head in heads]
        y = [*map(_as_target, batches.listed(y, names, "target"), heads)]
        weights = _for_heads(weights, names, "sample_weight")
        classes = _for_heads(class_weight, names, "class_weight")
        return x, y, [*map(_sample_weights, heads, y, weights, classes)]

    def _run_batch(self, batch: Batch, mode: str) -> list[Any]:
        (x, y, weights), (inputs, updates) = batch, self._fed
        feeds = {tensor: _as_feed(array, tensor) for tensor, array in zip(inputs.values(), x)}
        fetches = self.outputs
        if mode != "predict":
            objective, given = self._ready(), zip(y, weights)
            pairs = [next(given) if h.target is None else (None, None) for h in objective.heads]
            ranks = [
                h.output.rank if a is None else a.ndim for h, (a, _) in zip(objective.heads, pairs)
            ]
            scores = objective.scores(ranks, [None if w is None else w.ndim for _, w in pairs])
            for tensors, arrays in zip(zip(scores.targets, scores.weights), pairs):
                feeds |= {t: _as_feed(a, t) for t, a in zip(tensors, arrays) if a is not None}
            fetches, updates = scores.results, scores.train_step if mode == "train" else updates
        if mode == "train" and is_tensor(flag := phase.learning_phase()):
            feeds[flag] = True
        return phase.get_session().run([fetches, updates], feeds)[0]

    def _batches_of(
        self,
        data: Batch,
        mode: str,
        batch_size: Any,
        steps: Any,
        shuffle: Any = False,
        classes: Any = None,
    ) -> Source:
        if (found := batches.stream(*data, steps, shuffle)) is not None:
            return found
        data = self._standard(data, mode, classes)
        if steps is not None:  # As in TensorFlow, each step then takes all of the data.
            return _Repeated(data, steps)
        fixed = self.inputs[0].shape.as_list()[0] if self.inputs[0].shape.ndims else None
        if fixed and batch_size not in (None, fixed):
            raise ValueError(f"The `batch_size` {batch_size} is not that of the input, {fixed}.")
        return Arrays(data, batch_size or fixed or 32, shuffle)

    def _run_epoch(
        self, source: Source, mode: str, hooks: CallbackList, classes: Any = None
    ) -> Any:
        """Run the batches. Returns the outputs or the logs, and the size of each batch."""
        if mode != "predict":
            self.reset_metrics()
        results, sizes, logs = [], [], dict[str, Any]()
        for index, batch in enumerate(source):
            if not isinstance(source, Arrays | _Repeated):
                batch = self._standard(batch, mode, classes)
            sizes.append(_length(batch[0][0]) if batch[0] and source.shows_sizes else 1)
            hooks.params["metrics"][:] = hooks.metric_names(self.metrics_names)
            about = {"batch": index, "size": sizes[-1]}
            hooks.call(f"on_{mode}_batch_begin", index, dict(about))
            values = self._run_batch(batch, mode)
            results.append(values if mode == "predict" else values[0])
            logs = (
                {"outputs": values} if mode == "predict" else dict(zip(self.metrics_names, values))
            )
            hooks.call(f"on_{mode}_batch_end", index, about | logs)
            if mode == "train" and self.stop_training:
                break
        else:
            if source.steps is not None and len(sizes) < source.steps:
                logging.warning("Your input ran out of data after %d steps; stopping.", len(sizes))
                self.stop_training = self.stop_training or mode == "train"
        if mode == "predict":
            return [np.concatenate([*map(np.atleast_1d, parts)]) for parts in zip(*results)], sizes
        if results:
            shares = sizes if source.samples or mode == "train" else [1] * len(sizes)
            total = np.dot(np.array(results, np.float64), shares)
            logs["loss"] = total / (sum(shares) or 1)
        return logs, sizes

    def _once(self, source: Source, mode: str, hooks: CallbackList) -> Any:
        source.restart()
        hooks.call(f"on_{mode}_begin", {})
        results, sizes = self._run_epoch(source, mode, hooks)
        if not sizes:
            raise ValueError("The data has no batches.")
        hooks.call(f"on_{mode}_end", {})
        return results

    def _hooks_for(self, given: Any, source: Source, verbose: int, mode: str, **params: Any) -> Any:
        params = {"epochs": 1, "do_validation": False, "verbose": verbose, "metrics": [], **params}
        params |= {
            "batch_size": source.batch_size,
            "steps": source.steps,
            "samples": source.samples,
        }
        bar = ProgbarLogger("samples" if source.samples else "steps", mode=mode)
        hooks = CallbackList([*(given or ()), *[bar] * bool(verbose)], self, params)
        params["metrics"] += hooks.metric_names(self.metrics_names)
        return hooks

    @declare(ignores=_THREADS)
    @in_own_graph
    def fit(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: int | None = None,
        epochs: int = 1,
        verbose: int = 1,
        callbacks: Any = None,
        validation_split: float = 0.0,
        validation_data: Any = None,
        shuffle: Any = True,
        class_weight: Any = None,
        sample_weight: Any = None,
        initial_epoch: int = 0,
        steps_per_epoch: int | None = None,
        validation_steps: int | None = None,
        validation_freq: Any = 1,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
        *,
        nb_epoch: int | None = None,
    ) -> History:
        if self._compiled is None:
            self._ready()
        epochs = epochs if nb_epoch is None else nb_epoch
        shuffle = shuffle and not (workers == 0 and batches.is_python_stream(x))
        data = x, y, sample_weight
        source = self._batches_of(data, "train", batch_size, steps_per_epoch, shuffle, class_weight)
        held_out: Any = None
        if validation_data is not None:
            is_tuple = isinstance(validation_data, list | tuple)
            data = batches.triple(tuple(validation_data) if is_tuple else validation_data)
            steps = None if is_tuple and batches.is_python_stream(x) else validation_steps
            held_out = self._batches_of(data, "test", batch_size, steps)
        elif validation_split:
            if not isinstance(source, Arrays) or not 0 < validation_split < 1:
                raise ValueError("`validation_split` takes a fraction of arrays, without steps.")
            held_out = source.split(validation_split)
        if isinstance(held_out, Arrays):  # TensorFlow draws from NumPy for this order too.
            held_out.shuffle = not batches.is_python_stream(x)
        if source.samples == 0:
            raise ValueError("The data has no samples.")
        if verbose and not batches.is_python_stream(x) and (size := _described(source)):
            also = f", validate on {_described(held_out)}" if _described(held_out) else ""
            print(f"Train on {size}{also}")
        self.history, self.stop_training = History(), False
        about = {"epochs": epochs, "do_validation": held_out is not None}
        hooks = self._hooks_for(
            [*(callbacks or ()), self.history], source, verbose, "train", **about
        )
        hooks.call("on_train_begin", {})
        for epoch in range(initial_epoch, epochs):
            if self.stop_training:
                break
            hooks.call("on_epoch_begin", epoch, {})
            logs, sizes = self._run_epoch(source, "train", hooks, class_weight)
            if not sizes:
                break
            if held_out is not None and _is_due(validation_freq, epoch) and not self.stop_training:
                if isinstance(held_out, Arrays) and batches.is_python_stream(x):
                    held_out.batch_size = sizes[-1]  # TensorFlow's means depend on this choice.
                    held_out.count_by_steps()
                logs |= {f"val_{k}": v for k, v in self._once(held_out, "test", hooks).items()}
            hooks.call("on_epoch_end", epoch, logs)
        hooks.call("on_train_end", {})
        return self.history

    @declare(ignores=_THREADS)
    @in_own_graph
    def evaluate(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: int | None = None,
        verbose: int = 1,
        sample_weight: Any = None,
        steps: int | None = None,
        callbacks: Any = None,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
    ) -> Any:
        source = self._batches_of((x, y, sample_weight), "test", batch_size, steps)
        logs = self._once(source, "test", self._hooks_for(callbacks, source, verbose, "test"))
        return _unwrapped(list(logs.values()))

    @declare(ignores=_THREADS)
    @in_own_graph
    def predict(
        self,
        x: Any,
        batch_size: int | None = None,
        verbose: int = 0,
        steps: int | None = None,
        callbacks: Any = None,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
    ) -> Any:
        source = self._batches_of((x, None, None), "predict", batch_size, steps)
        hooks = self._hooks_for(callbacks, source, verbose, "predict")
        return _unwrapped(self._once(source, "predict", hooks))

    @declare(ignores=_THREADS)
    def fit_generator(
        self,
        generator: Any,
        steps_per_epoch: int | None = None,
        epochs: int = 1,
        verbose: int = 1,
        callbacks: Any = None,
        validation_data: Any = None,
        validation_steps: int | None = None,
        validation_freq: Any = 1,
        class_weight: Any = None,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
        shuffle: bool = True,
        initial_epoch: int = 0,
    ) -> History:
        given = {
            name: value for name, value in locals().items() if name not in ("self", "generator")
        }
        return Trainer.fit(self, generator, **given)

    @declare(ignores=_THREADS)
    def evaluate_generator(
        self,
        generator: Any,
        steps: int | None = None,
        callbacks: Any = None,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
        verbose: int = 0,
    ) -> Any:
        return Trainer.evaluate(self, generator, verbose=verbose, steps=steps, callbacks=callbacks)

    @declare(ignores=_THREADS)
    def predict_generator(
        self,
        generator: Any,
        steps: int | None = None,
        callbacks: Any = None,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
        verbose: int = 0,
    ) -> Any:
        return Trainer.predict(self, generator, verbose=verbose, steps=steps, callbacks=callbacks)

    @in_own_graph
    def _on_batch(self, data: Batch, mode: str, reset: bool, classes: Any = None) -> Any:
        found = batches.stream(*data, steps=1)
        data = data if found is None else next(iter(found))
        values = self._run_batch(self._standard(data, mode, classes), mode)
        if reset:
            self.reset_metrics()
        return _unwrapped(values)

    def train_on_batch(
        self,
        x: Any,
        y: Any = None,
        sample_weight: Any = None,
        class_weight: Any = None,
        reset_metrics: bool = True,
    ) -> Any:
        return self._on_batch((x, y, sample_weight), "train", reset_metrics, class_weight)

    def test_on_batch(
        self, x: Any, y: Any = None, sample_weight: Any = None, reset_metrics: bool = True
    ) -> Any:
        return self._on_batch((x, y, sample_weight), "test", reset_metrics)

    def predict_on_batch(self, x: Any) -> Any:
        return self._on_batch((x, None, None), "predict", reset=False)


class _Repeated(Stream):
    """One batch, already checked, for every step."""

    def __init__(self, data: Batch, steps: int) -> None:
        super().__init__(lambda: itertools.repeat(data), steps)


def _unwrapped(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values


def _length(array: Any) -> int:
    return int((array.dense_shape if hasattr(array, "dense_shape") else array.shape)[0])


def _described(source: Any) -> str:
    if source is None or not (source.samples or source.steps):
        return ""
    return f"{source.samples} samples" if source.samples else f"{source.steps} steps"


def _is_due(frequency: Any, epoch: int) -> bool:
    if isinstance(frequency, Container):
        return epoch + 1 in frequency
    if frequency < 1:
        raise ValueError("`validation_freq` can not be less than 1.")
    return (epoch + 1) % frequency == 0


def _as_feed(array: Any, tensor: Any) -> Any:
    if not scipy.sparse.issparse(array):
        return array
    if not is_sparse(tensor):
        return array.toarray()
    entries = array.tocoo()
    return np.stack([entries.row, entries.col], 1), entries.data, entries.shape


def _as_input(array: Any, named: tuple[str, Any]) -> Any:
    name, tensor = named
    if is_sparse(tensor):
        return array
    if len(array.shape) == 1 and tensor.shape.ndims == 2:  # A vector stands for a column.
        array = np.asarray(array)[:, None]
    if not tensor.shape[1:].is_compatible_with(array.shape[1:]):
        raise ValueError(
            f"Error when checking input: expected {name} to have shape {tensor.shape}"
            f" but got array with shape {array.shape}"
        )
    return array


def _as_target(array: Any, head: Head) -> Any:
    if len(array.shape) == 1 and head.output.rank != 1:
        array = np.asarray(array)[:, None]
    if head.score is losses.categorical_crossentropy and array.shape[-1] == 1:
        raise ValueError(
            f"You are passing a target array of shape {array.shape} while using as loss"
            " `categorical_crossentropy`. Use `to_categorical`, or the sparse loss."
        )
    sizes = zip(array.shape[1:], (head.output.dims or ())[1:])
    if head.score in _SAME_SHAPE and any(wanted not in (None, size) for size, wanted in sizes):
        raise ValueError(
            f"A target array with shape {array.shape} was passed for an output of shape"
            f" {head.output.shape} while using as loss `{head.score.__name__}`."
        )
    return array


def _for_heads(given: Any, names: list[str], what: str) -> list[Any]:
    if given is None or (isinstance(given, list | tuple) and not given):
        return [None] * len(names)
    if len(names) == 1:
        if isinstance(given, Mapping) and names[0] in given:
            return [given[names[0]]]
        return list(given) if isinstance(given, list | tuple) and len(given) == 1 else [given]
    if not isinstance(given, Mapping | list | tuple):
        raise TypeError(f"The model has multiple outputs, so `{what}` should be a list or a dict.")
    return per_output(given, names, what)


def _sample_weights(head: Head, y: Any, weights: Any, classes: Any) -> Any:
    if weights is not None:
        weights = np.asarray(weights)
        if weights.ndim != 1 + head.is_temporal or weights.shape != y.shape[: weights.ndim]:
            raise ValueError(
                f"Found a sample_weight array with shape {weights.shape} for targets of shape"
                f' {y.shape}. Weights for each timestep need sample_weight_mode="temporal".'
            )
    if not isinstance(classes, Mapping):  # TensorFlow too takes class weights only from a dict.
        return weights
    if len(y.shape) > 2:
        raise ValueError("`class_weight` not supported for 3+ dimensional targets.")
    y = np.reshape(y, (len(y), -1))
    labels = (y.argmax(1) if y.shape[1] > 1 else y[:, 0]).tolist()
    if missing := set(labels) - classes.keys():
        raise ValueError(f"The classes {missing} exist in the data but not in `class_weight`.")
    found = np.array([classes[label] for label in labels])
    return found if weights is None else found * weights
