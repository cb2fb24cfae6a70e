import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).parents[1]


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    """The result of `work`, and its seconds by the clock, which include any processes that it starts."""
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def cpu_timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    """The result of the call, and its seconds of processor time, which a busy machine disturbs less than the clock."""
    start = time.process_time()
    return work(*arguments, **options), time.process_time() - start


def installed(checkout: Path, scratch: Path) -> dict[str, str]:
    """The environment that runs the seeklib in `checkout`, keeping its bytecode, kernels and workspace in `scratch`."""
    own = scratch / checkout.name
    return {
        "PYTHONPATH": str(checkout),
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"),
        "NUMBA_CACHE_DIR": str(own / "kernels"),
        "SEEKLIB_HOME": str(own / "home"),
    }


def python(*arguments: object, **environment: str) -> tuple[float, float]:
    """The seconds that a fresh Python process takes, and its peak memory in GB (on Linux)."""
    start = time.perf_counter()
    line = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(line, env=os.environ | environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, line)
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9
