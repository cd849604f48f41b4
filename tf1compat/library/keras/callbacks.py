"""keras.callbacks: objects that `fit` calls before and after each batch and epoch."""

from __future__ import annotations

import collections
import csv
import os
from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.errors import refuse
from tf1compat.formats import protos
from tf1compat.library.keras import backend, phase
from tf1compat.library.keras.progress import Progbar
from tf1compat.library.platform import logging
from tf1compat.library.summary import summaries
from tf1compat.library.summary.writer import FileWriter


class Callback:
    """The base class, whose hooks do nothing."""

    model: Any = None
    params: Any = None
    validation_data: Any = None

    def set_params(self, params: dict[str, Any]) -> None:
        self.params = params

    def set_model(self, model: Any) -> None:
        self.model = model

    def on_train_batch_begin(self, batch: int, logs: Any = None) -> None:
        self.on_batch_begin(batch, logs)

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        self.on_batch_end(batch, logs)

    def _ignore(self, *arguments: Any, **options: Any) -> None:
        pass

    on_batch_begin: Any = _ignore
    on_batch_end: Any = _ignore
    on_epoch_begin: Any = _ignore
    on_epoch_end: Any = _ignore
    on_train_begin: Any = _ignore
    on_train_end: Any = _ignore
    on_test_begin = on_test_end = on_test_batch_begin = on_test_batch_end = _ignore
    on_predict_begin = on_predict_end = on_predict_batch_begin = on_predict_batch_end = _ignore


class CallbackList:
    def __init__(self, callbacks: list[Any], model: Any, params: dict[str, Any]) -> None:
        self.callbacks, self.params = callbacks, params
        for callback in callbacks:
            callback.set_model(model)
            callback.set_params(params)

    def metric_names(self, names: list[str]) -> list[str]:
        return names + [f"val_{name}" for name in names if self.params["do_validation"]]

    def call(self, hook: str, *arguments: Any) -> None:
        for callback in self.callbacks:
            getattr(callback, hook)(*arguments)


class BaseLogger(Callback):
    """Puts the mean of each batch's logs, but for `stateful_metrics`, into the epoch's logs."""

    stateful_metrics: Any = frozenset()

    def __init__(self, stateful_metrics: Any = None) -> None:
        self.stateful_metrics = set(stateful_metrics or ())

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self.seen, self.totals = 0, collections.defaultdict[str, Any](float)

    def on_batch_end(self, batch: int, logs: Any = None) -> None:
        self.seen += logs["size"]
        for name, value in logs.items():
            self.totals[name] += value * logs["size"]

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        for name in (self.totals.keys() & self.params["metrics"]) - self.stateful_metrics:
            logs[name] = self.totals[name] / self.seen


class History(Callback):
    """Keeps the logs of each epoch. `fit` returns one."""

    def __init__(self) -> None:
        self.epoch: list[int] = []
        self.history: dict[str, list[Any]] = {}

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self.epoch.append(epoch)
        for name, value in (logs or {}).items():
            self.history.setdefault(name, []).append(value)


class ProgbarLogger(Callback):
    """Shows a progress bar for each epoch, or else for the pass that `mode` names."""

    def __init__(
        self, count_mode: str = "samples", stateful_metrics: Any = None, *, mode: str = "train"
    ) -> None:
        if count_mode not in ("samples", "steps"):
            raise ValueError(f"Unknown `count_mode`: {count_mode}")
        self._unit, self._stateful = count_mode, list(stateful_metrics or ())
        self._target: int | None = None
        if mode != "train":
            hooks = {"begin": self._begin, "batch_end": self.on_batch_end, "end": self._end}
            vars(self).update({f"on_{mode}_{when}": hook for when, hook in hooks.items()})

    def _begin(self, logs: Any = None) -> None:
        target, self._seen = self.params[self._unit] or self._target, 0
        self._bar = Progbar(target, verbose=self.params["verbose"], unit_name=self._unit[:-1])
        self._held: list[Any] = []  # The last batch is shown with the epoch's logs.

    def _shown(self, logs: Any) -> list[Any]:
        self._bar.stateful_metrics = {*self.params["metrics"][1:], *self._stateful}
        return [(name, logs[name]) for name in self.params["metrics"] if name in logs]

    def on_batch_end(self, batch: int, logs: Any = None) -> None:
        self._seen += logs["size"] if self._unit == "samples" else 1
        self._held = self._shown(logs)
        if self._seen != self._bar.target:
            self._bar.update(self._seen, self._held)

    def _end(self, logs: Any = None) -> None:
        self._target = self._bar.target = self._bar.target or self._seen
        values = self._shown(logs or {})
        if values:
            self._bar.stateful_metrics.add("loss")
        self._bar.update(self._seen, values or self._held)

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        if self.params["verbose"] and self.params["epochs"] > 1:
            print(f"Epoch {epoch + 1}/{self.params['epochs']}")
        self._begin()

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._end(logs)


class LambdaCallback(Callback):
    """A callback whose hooks are the given functions."""

    def __init__(
        self,
        on_epoch_begin: Any = None,
        on_epoch_end: Any = None,
        on_batch_begin: Any = None,
        on_batch_end: Any = None,
        on_train_begin: Any = None,
        on_train_end: Any = None,
        **kwargs: Any,
    ) -> None:
        hooks = {name: hook for name, hook in locals().items() if name.startswith("on_") and hook}
        vars(self).update(kwargs | hooks)


class TerminateOnNaN(Callback):
    """Ends training when a batch's loss is not finite."""

    def on_batch_end(self, batch: int, logs: Any = None) -> None:
        if not np.isfinite((logs or {}).get("loss", 0)):
            print(f"Batch {batch}: Invalid loss, terminating training")
            self.model.stop_training = True


class _Watcher(Callback):
    """Follows the best value of one of the logs."""

    def _watch(self, monitor: str, mode: str, verbose: int, min_delta: float = 0) -> None:
        self.monitor, self.verbose, self.min_delta = monitor, verbose, min_delta
        self._rises = mode == "max" or (mode != "min" and "acc" in monitor)
        self._forget()

    def _forget(self) -> None:
        self.best, self.wait = -np.inf if self._rises else np.inf, 0

    def _current(self, logs: Any) -> Any:
        if self.monitor not in (logs or {}):
            message = "%s needs `%s`, which is not available. Available metrics are: %s"
            logging.warning(message, type(self).__name__, self.monitor, ",".join(logs or {}))
        return (logs or {}).get(self.monitor)

    def _improves(self, value: Any) -> bool:
        """Also keeps the value, if so."""
        gain = value - self.best if self._rises else self.best - value
        if gain > self.min_delta:
            self.best, self.wait = value, 0
        return gain > self.min_delta

    def _say(self, text: str) -> None:
        if self.verbose:
            print(text)


class EarlyStopping(_Watcher):
    """Ends training after `patience` epochs in which a value has not improved."""

    def __init__(
        self,
        monitor: str = "val_loss",
        min_delta: float = 0,
        patience: int = 0,
        verbose: int = 0,
        mode: str = "auto",
        baseline: float | None = None,
        restore_best_weights: bool = False,
    ) -> None:
        self._watch(monitor, mode, verbose, abs(min_delta))
        self.patience, self.baseline, self.stopped_epoch = patience, baseline, 0
        self.restore_best_weights, self.best_weights = restore_best_weights, None

    def on_train_begin(self, logs: Any = None) -> None:
        self._forget()
        self.stopped_epoch, self.best = 0, self.best if self.baseline is None else self.baseline

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if (value := self._current(logs)) is None:
            return
        if self._improves(value):
            self.best_weights = self.model.get_weights() if self.restore_best_weights else None
            return
        self.wait += 1
        if self.wait >= self.patience:
            self.stopped_epoch, self.model.stop_training = epoch, True
            if self.best_weights is not None:
                self._say("Restoring model weights from the end of the best epoch.")
                self.model.set_weights(self.best_weights)

    def on_train_end(self, logs: Any = None) -> None:
        if self.stopped_epoch:
            self._say(f"Epoch {self.stopped_epoch + 1:05d}: early stopping")


class ReduceLROnPlateau(_Watcher):
    """Lowers the learning rate after `patience` epochs in which a value has not improved."""

    def __init__(
        self,
        monitor: str = "val_loss",
        factor: float = 0.1,
        patience: int = 10,
        verbose: int = 0,
        mode: str = "auto",
        min_delta: float = 0.0001,
        cooldown: int = 0,
        min_lr: float = 0,
        *,
        epsilon: float | None = None,  # The older name of `min_delta`.
    ) -> None:
        if factor >= 1:
            raise ValueError("ReduceLROnPlateau does not support a factor >= 1.0.")
        self._watch(monitor, mode, verbose, min_delta if epsilon is None else epsilon)
        self.factor, self.patience, self.cooldown, self.min_lr = factor, patience, cooldown, min_lr
        self.cooldown_counter = 0

    def on_train_begin(self, logs: Any = None) -> None:
        self._forget()
        self.cooldown_counter = 0

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        logs = {} if logs is None else logs
        logs["lr"] = rate = backend.get_value(self.model.optimizer.lr)
        if (value := self._current(logs)) is None:
            return
        if self.cooldown_counter:
            self.cooldown_counter, self.wait = self.cooldown_counter - 1, 0
        if self._improves(value) or self.cooldown_counter:
            return
        self.wait += 1
        if self.wait >= self.patience and float(rate) > self.min_lr:
            rate = max(float(rate) * self.factor, self.min_lr)
            backend.set_value(self.model.optimizer.lr, rate)
            self._say(
                f"\nEpoch {epoch + 1:05d}: ReduceLROnPlateau reducing learning rate to {rate}."
            )
            self.cooldown_counter, self.wait = self.cooldown, 0


class ModelCheckpoint(_Watcher):
    """Saves the model or its weights after each epoch, or after each `save_freq` samples."""

    @declare(refuses="load_weights_on_restart")
    def __init__(
        self,
        filepath: Any,
        monitor: str = "val_loss",
        verbose: int = 0,
        save_best_only: bool = False,
        save_weights_only: bool = False,
        mode: str = "auto",
        save_freq: Any = "epoch",
        *,
        period: int = 1,
        load_weights_on_restart: bool = False,
    ) -> None:
        if save_freq != "epoch" and not isinstance(save_freq, int):
            raise ValueError(f"Unrecognized save_freq: {save_freq}")
        self._watch(
            monitor, "max" if monitor.startswith("fmeasure") and mode == "auto" else mode, verbose
        )
        self.filepath, self.save_freq, self.period = os.fspath(filepath), save_freq, period
        self.save_best_only, self.save_weights_only = save_best_only, save_weights_only
        self._epoch = self._since_save = 0

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._epoch = epoch

    def on_batch_end(self, batch: int, logs: Any = None) -> None:
        if self.save_freq != "epoch":
            self._advance(logs["size"], self.save_freq, self._epoch, logs)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if self.save_freq == "epoch":
            self._advance(1, self.period, epoch, logs or {})

    def _advance(self, amount: int, interval: int, epoch: int, logs: Any) -> None:
        self._since_save += amount
        if self._since_save < interval:
            return
        self._since_save, before, news = 0, self.best, f"\nEpoch {epoch + 1:05d}: "
        if self.save_best_only:
            if (value := self._current(logs)) is None:
                return
            if not self._improves(value):
                return self._say(f"{news}{self.monitor} did not improve from {before:0.5f}")
            news += f"{self.monitor} improved from {before:0.5f} to {value:0.5f}, "
        path = self.filepath.format(epoch=epoch + 1, **logs)
        self._say(f"{news}saving model to {path}")
        is_whole = not self.save_weights_only and self.model._has_config
        (self.model.save if is_whole else self.model.save_weights)(path)


class LearningRateScheduler(Callback):
    """Sets the learning rate of each epoch to `schedule(epoch)` or `schedule(epoch, rate)`."""

    def __init__(self, schedule: Any, verbose: int = 0) -> None:
        self.schedule, self.verbose = schedule, verbose

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        if not hasattr(self.model.optimizer, "lr"):
            raise ValueError('Optimizer must have a "lr" attribute.')
        try:
            rate = self.schedule(epoch, float(backend.get_value(self.model.optimizer.lr)))
        except TypeError:
            rate = self.schedule(epoch)
        if not isinstance(rate := backend.get_value(rate), float | np.floating):
            raise ValueError('The output of the "schedule" function should be float.')
        backend.set_value(self.model.optimizer.lr, rate)
        if self.verbose:
            print(
                f"\nEpoch {epoch + 1:05d}: LearningRateScheduler reducing learning rate to {rate}."
            )

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if logs is not None:
            logs["lr"] = backend.get_value(self.model.optimizer.lr)


class CSVLogger(Callback):
    """Writes the logs of each epoch as a row of a CSV file."""

    def __init__(self, filename: Any, separator: str = ",", append: bool = False) -> None:
        self.filename, self.sep, self.append = filename, separator, append
        self.keys: Any = None

    def on_train_begin(self, logs: Any = None) -> None:
        open(self.filename, "a" if self.append else "w").close()

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self.keys = self.keys or sorted(logs)
        values = (logs.get(key, "NA") for key in self.keys)
        cells = [f'"[{", ".join(map(str, v))}]"' if np.ndim(v) else str(v) for v in values]
        with open(self.filename, "a", newline="", encoding="utf-8") as file:
            header = [] if file.tell() else [["epoch", *self.keys]]
            csv.writer(file, delimiter=self.sep).writerows([*header, [epoch, *cells]])


class TensorBoard(Callback):
    """Writes the logs, the graph and histograms of the weights to an event file."""

    @declare(
        refuses="embeddings_freq",
        ignores="""batch_size embeddings_layer_names embeddings_metadata embeddings_data
        profile_batch""",
    )
    def __init__(
        self,
        log_dir: Any = "./logs",
        histogram_freq: int = 0,
        batch_size: int = 32,
        write_graph: bool = True,
        write_grads: bool = False,
        write_images: bool = False,
        embeddings_freq: int = 0,
        embeddings_layer_names: Any = None,
        embeddings_metadata: Any = None,
        embeddings_data: Any = None,
        update_freq: Any = "epoch",
        profile_batch: int = 2,
    ) -> None:
        extras = (
            {"write_grads": write_grads, "write_images": write_images} if histogram_freq else {}
        )
        refuse("the TensorBoard callback", **extras)
        self.log_dir, self.histogram_freq, self.write_graph = log_dir, histogram_freq, write_graph
        self.update_freq = 1 if update_freq == "batch" else update_freq
        self._batches = self._unwritten = 0
        self._histograms: Any = None

    def set_model(self, model: Any) -> None:
        self.model = model
        self.writer = FileWriter(
            self.log_dir, phase.get_session().graph if self.write_graph else None
        )

    def _write(self, prefix: str, logs: Any, step: int) -> None:
        numbers = {k: v for k, v in (logs or {}).items() if k not in ("batch", "size")}
        values = [
            {"tag": prefix + k, "simple_value": float(np.mean(v))} for k, v in numbers.items()
        ]
        self.writer.add_summary(protos.Summary(value=values), step)

    def on_batch_end(self, batch: int, logs: Any = None) -> None:
        self._unwritten += (logs or {}).get("size", 1)
        if self.update_freq != "epoch" and self._unwritten >= self.update_freq:
            self._write("batch_", logs, self._batches)
            self._unwritten = 0
        self._batches += 1

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._write("epoch_", logs, epoch)
        if self.histogram_freq and epoch % self.histogram_freq == 0:
            self._histograms = self._histograms or [
                summaries.histogram(v.name.replace(":", "_"), v, ()) for v in self.model.weights
            ]
            for summary in backend.batch_get_value(self._histograms):
                self.writer.add_summary(summary, epoch)
        self.writer.flush()

    def on_train_end(self, logs: Any = None) -> None:
        self.writer.close()
