"""Independent jobs on one corpus or model: on this machine's cores, or on a Dask cluster."""

import os
import pickle
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from typing import Any, Protocol, TypeVar

import numpy as np
from joblib import Parallel, cpu_count, delayed, parallel_config
from joblib.externals.loky import get_reusable_executor

from seeklib.base.errors import SeeklibError
from seeklib.base.packing import pack, unpack
from seeklib.base.progress import Progress, track
from seeklib.corpus import Corpus
from seeklib.numerics.arrays import Array, one_thread

Result = TypeVar("Result")
# Below this, starting processes costs more than it saves; above it, a copy for each would not fit in memory.
POSTS_FOR_PROCESSES = range(5_000, 2_000_000)
MOST_PROCESSES = 8
MOST_THREADS = 4
_dask_client: ContextVar[Any] = ContextVar("dask_client", default=None)
_workers_in_use = threading.Lock()
"""joblib has one pool for all threads, and shuts it down when any caller stops early."""
_held: dict[str, Any] = {}
"""Empty, except in a worker, which starts no workers of its own."""


class Common(Protocol):
    """What all the jobs need. Each worker gets one copy, and knows it again by its `digest`."""

    @property
    def digest(self) -> str: ...


def run_jobs(
    work: Callable[..., Result], corpus: Corpus, jobs: Sequence[tuple[Any, ...]], progress: Progress, step: str
) -> list[Result]:
    """`work(corpus, *job)` for each job, in order."""
    return share_out(work, corpus, jobs, progress, step, len(corpus.posts) in POSTS_FOR_PROCESSES)


def share_out(
    work: Callable[..., Result],
    common: Common,
    jobs: Sequence[tuple[Any, ...]],
    progress: Progress,
    step: str,
    suits_processes: bool = True,
) -> list[Result]:
    """`work(common, *job)` for each job, in order: on the cluster, else in local processes, else in this one."""
    if _dask_client.get() is not None:
        return _on_workers(work, common, jobs, -1, progress, step)
    processes = min(cpu_count(), MOST_PROCESSES)
    worthwhile = suits_processes and processes > 1 and len(jobs) > 1
    if worthwhile and not _held and _workers_in_use.acquire(blocking=False):
        try:
            with parallel_config(backend="loky", initializer=_end_with, initargs=(os.getpid(),)):
                return _on_workers(work, common, jobs, processes, progress, step)
        finally:
            _workers_in_use.release()
    with one_thread():
        return [work(common, *job) for job in track(jobs, progress, step)]


def stop_workers() -> None:
    """End the local processes, each of which holds a corpus. The next jobs start new ones."""
    get_reusable_executor(reuse=True).shutdown(kill_workers=True)


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers, so each watches for itself."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _on_workers(
    work: Callable[..., Result],
    common: Common,
    jobs: Sequence[tuple[Any, ...]],
    workers: int,
    progress: Progress,
    step: str,
) -> list[Result]:
    progress(0, step)
    # As an array or a task's result, it is sent to each worker once, not with every job.
    if (client := _dask_client.get()) is not None:
        # joblib would hand an array to one worker, and fail or hang if that one is lost. A task can be run again.
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that the task is large
            packed = client.submit(np.frombuffer, pickle.dumps(common), np.uint8, pure=False)
    else:
        packed = np.frombuffer(pickle.dumps(common), np.uint8)
    results = []
    calls = (delayed(_run)(work, common.digest, packed, job) for job in jobs)
    with closing(Parallel(workers, return_as="generator", batch_size=1)(calls)) as finished:
        for result in finished:
            results.append(result)
            progress(len(results) / len(jobs), step)
    return results


def for_each(
    work: Callable[[Any, int], Result],
    model: Any,
    rows: Array,
    per_job: float,
    progress: Progress,
    step: str,
    frees_python: bool = False,
) -> list[Result]:
    """`work(model, row)` for each row. With enough rows for several jobs, workers get a copy of the model.

    Work that `frees_python`, by running mostly in compiled code, stays on threads unless there is a cluster.
    """
    if frees_python and len(rows) > 1 and _dask_client.get() is None and not _held:
        pool = ThreadPoolExecutor(min(cpu_count(), MOST_THREADS))
        with one_thread(), ExitStack() as on_leaving:
            on_leaving.callback(pool.shutdown, cancel_futures=True)  # `progress` may raise, to stop the work
            futures = [pool.submit(work, model, row) for row in rows]
            return [future.result() for future in track(futures, progress, step)]
    if len(rows) < 4 * per_job or _held:
        with one_thread():
            return [work(model, row) for row in track(list(rows), progress, step)]
    packed = pack(model, model.history.corpus)
    jobs = [(work, packed, batch) for batch in np.array_split(rows, int(len(rows) // per_job))]
    return [result for batch in run_jobs(_batch, model.history.corpus, jobs, progress, step) for result in batch]


def _batch(corpus: Corpus, work: Callable[[Any, int], Result], packed: bytes, rows: Array) -> list[Result]:
    model = unpack(packed, corpus)
    return [work(model, row) for row in rows]


def _run(work: Callable[..., Result], digest: str, packed: Any, job: tuple[Any, ...]) -> Result:
    """A worker keeps the last `Common`, and with it what the previous job built, such as a history."""
    if (common := _held.get(digest)) is None:
        _held.clear()
        if not isinstance(packed, np.ndarray):  # with one worker left, joblib runs the job here and not on Dask
            packed = packed.result()
        common = _held[digest] = pickle.loads(packed.tobytes())
    with one_thread():
        return work(common, *job)


@contextmanager
def cluster(address: str) -> Iterator[None]:
    """Send the jobs started inside this block to the Dask scheduler at `address`. The corpus is sent there too."""
    try:
        from distributed import Client
    except ImportError:
        raise SeeklibError('--scheduler needs Dask. Install it with: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise SeeklibError(f"No Dask scheduler answers at {address}: {error}") from None
    token = _dask_client.set(client)
    try:
        with client, parallel_config(backend="dask"):
            yield
    finally:
        _dask_client.reset(token)
