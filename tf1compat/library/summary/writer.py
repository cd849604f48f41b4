"""FileWriter, and the embedding projector's settings."""

from __future__ import annotations

import os
import threading
import time
import warnings
from typing import Any, ClassVar, Self

from tf1compat.declarations import declare
from tf1compat.formats import protos
from tf1compat.formats.events import EventFile
from tf1compat.formats.files import replacing
from tf1compat.graph.graph import Graph
from tf1compat.graph.scopes import get_default_graph


@declare(differs="Each event is written at once, whatever `max_queue` and `flush_secs` say.")
class FileWriter:
    """Every event reaches the file at once, so `max_queue` and `flush_secs` have no work to do."""

    @declare(ignores="max_queue flush_secs session")
    def __init__(
        self,
        logdir: Any,
        graph: Any = None,
        max_queue: int = 10,
        flush_secs: float = 120,
        graph_def: Any = None,
        filename_suffix: str | None = None,
        session: Any = None,
    ) -> None:
        self._logdir, self._suffix = os.fsdecode(logdir), filename_suffix or ""
        self._file: EventFile | None = None
        self._described: set[str] = set()
        self._run_tags: set[str] = set()
        self.reopen()
        if graph is not None or graph_def is not None:
            definition = _definition(graph, graph_def)
            self.add_graph(definition)
            self.add_meta_graph(protos.MetaGraphDef(graph_def=definition))

    def get_logdir(self) -> str:
        return self._logdir

    def add_event(self, event: Any) -> None:
        if self._file is None:
            warnings.warn("Attempting to use a closed FileWriter. Call reopen first.", stacklevel=2)
        else:
            self._file.append(event)

    def _add(self, step: Any, **what: Any) -> None:
        self.add_event(protos.Event(wall_time=time.time(), step=int(step or 0), **what))

    def add_summary(self, summary: Any, global_step: Any = None) -> None:
        if isinstance(summary, bytes):
            summary = protos.Summary.FromString(summary)
        for value in summary.value:  # TensorBoard needs a tag's metadata only once.
            if value.tag in self._described:
                value.ClearField("metadata")
            self._described.add(value.tag)
        self._add(global_step, summary=summary)

    def add_session_log(self, session_log: Any, global_step: Any = None) -> None:
        self._add(global_step, session_log=session_log)

    def add_graph(self, graph: Any, global_step: Any = None, graph_def: Any = None) -> None:
        self._add(global_step, graph_def=_definition(graph, graph_def).SerializeToString())

    def add_meta_graph(self, meta_graph_def: Any, global_step: Any = None) -> None:
        if not isinstance(meta_graph_def, protos.MetaGraphDef):
            raise TypeError(f"meta_graph_def must be a MetaGraphDef, not {type(meta_graph_def)}")
        self._add(global_step, meta_graph_def=meta_graph_def.SerializeToString())

    def add_run_metadata(self, run_metadata: Any, tag: str, global_step: Any = None) -> None:
        if tag in self._run_tags:
            raise ValueError("The provided tag was already used for this event type")
        self._run_tags.add(tag)
        tagged = {"tag": tag, "run_metadata": run_metadata.SerializeToString()}
        self._add(global_step, tagged_run_metadata=tagged)

    def flush(self) -> None:
        """Nothing is ever pending."""

    def close(self) -> None:
        self._file = None

    def reopen(self) -> None:
        self._file = self._file or EventFile(self._logdir, self._suffix)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _definition(graph: Any, graph_def: Any) -> Any:
    if graph is not None and graph_def is not None:
        raise ValueError("Please pass only graph, or graph_def (deprecated), but not both.")
    given = graph_def if graph is None else graph
    if isinstance(given, Graph):
        return given.as_graph_def(add_shapes=True)
    if not isinstance(given, protos.GraphDef):
        raise TypeError("The passed graph must be an instance of `Graph` or of `GraphDef`")
    return given


class FileWriterCache:
    """One writer for each folder."""

    _writers: ClassVar[dict[Any, FileWriter]] = {}
    _lock = threading.Lock()

    @classmethod
    def get(cls, logdir: Any) -> FileWriter:
        with cls._lock:
            if (key := os.path.abspath(logdir)) not in cls._writers:
                cls._writers[key] = FileWriter(logdir, get_default_graph())
            return cls._writers[key]

    @classmethod
    def clear(cls) -> None:
        with cls._lock:
            while cls._writers:
                cls._writers.popitem()[1].close()


def visualize_embeddings(summary_writer: Any, config: Any) -> None:
    """Writes the settings of TensorBoard's projector beside the events."""
    with replacing(os.path.join(summary_writer.get_logdir(), "projector_config.pbtxt")) as file:
        file.write(str(config).encode())
