"""Writing a file whole or not at all."""

import os
from pathlib import Path


def write(content: bytes, path: Path) -> None:
    """An earlier file is replaced only by a whole new one."""
    if path.exists() and not path.is_file():  # a pipe or a device
        path.write_bytes(content)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
