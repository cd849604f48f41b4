"""A RunMetadata's timings in the format of Chrome's trace viewer."""

from __future__ import annotations

import json
from typing import Any

from tf1compat.declarations import declare


class Timeline:
    """A run's statistics, as a trace for Chrome."""

    @declare(ignores="graph")
    def __init__(self, step_stats: Any, graph: Any = None) -> None:
        self._step_stats = step_stats

    @declare(ignores="show_dataflow show_memory")
    def generate_chrome_trace_format(
        self, show_dataflow: Any = True, show_memory: Any = False
    ) -> str:
        events: list[dict[str, Any]] = []
        for pid, device in enumerate(self._step_stats.dev_stats):
            events.append(
                {"name": "process_name", "ph": "M", "pid": pid, "args": {"name": device.device}}
            )
            for node in device.node_stats:
                span = {"ts": node.all_start_micros, "dur": node.all_end_rel_micros}
                events.append({"name": node.node_name, "ph": "X", "pid": pid, "tid": 0, **span})
        return json.dumps({"traceEvents": events}, indent=4)
