"""Writing a file whole or not at all."""

import secrets
from pathlib import Path


def write(content: bytes, path: Path, mode: int = 0o666, heading: bytes = b"") -> None:
    """An earlier file is replaced only by a whole new one. A `heading` goes first, with no copy of the `content`."""
    if path.exists() and not path.is_file():  # a pipe or a device
        path.write_bytes(heading + content)
        return
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        partial.touch(mode, exist_ok=False)
        with partial.open("wb") as stream:
            stream.writelines((heading, content))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
