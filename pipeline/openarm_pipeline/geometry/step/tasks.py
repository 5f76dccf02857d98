"""Running a kernel task on solids, each different one once."""

import functools
import hashlib
import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from openarm_pipeline.base.spatial import SpatialInertia
from openarm_pipeline.geometry import cache
from openarm_pipeline.geometry.kernel import pool
from openarm_pipeline.geometry.step.products import Body
from openarm_pipeline.geometry.step.solid import Solid

Measured = tuple[SpatialInertia, list[str]]  # of one solid, with remarks

_SECONDS_BETWEEN_REPORTS = 2


def run_task(
    task: str, shapes: Mapping[str, tuple[Sequence[Body], tuple[Any, ...]]], report: Callable[[str], None], fresh: bool
) -> dict[str, list[Any]]:
    """For each shape, given as its bodies and the task's arguments, each body's result or `Fault`."""
    extract = functools.cache(Solid.extract)
    jobs: dict[str, list[pool.Job]] = {key: [] for key in shapes}
    results: dict[pool.Job, Any] = {}

    def new_jobs() -> Iterator[pool.Job]:
        for key, (bodies, arguments) in shapes.items():
            for body in bodies:
                jobs[key].append(job := (task, extract(body.solid), arguments))
                if job not in results:
                    results[job] = None if fresh else _cached(job)
                    if results[job] is None:
                        yield job

    last_report = time.monotonic()
    for job, result in pool.run(new_jobs()):
        results[job] = result
        _cache(job, result)
        if time.monotonic() - last_report > _SECONDS_BETWEEN_REPORTS:
            last_report = time.monotonic()
            report(f"{sum(each is not None for each in results.values())} of {len(results)} different solids")
    return {key: [results[job] for job in own] for key, own in jobs.items()}


def _cached(job: pool.Job) -> Measured | None:
    """Measurements are cached solid by solid, so that after an edit only the edited solids are measured."""
    content = cache.get("solid", hashlib.sha256(job[1]).hexdigest()) if job[0] == "measure" else None
    if content is None:
        return None
    *inertia, remarks = json.loads(content)
    return SpatialInertia(*inertia), remarks


def _cache(job: pool.Job, result: Any) -> None:
    if job[0] == "measure" and not isinstance(result, pool.Fault):
        inertia, remarks = result
        content = json.dumps([inertia.mass, inertia.com.tolist(), inertia.tensor.tolist(), remarks]).encode()
        cache.put(content, "solid", hashlib.sha256(job[1]).hexdigest())
