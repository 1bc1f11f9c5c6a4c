"""Writes files safely. Each file is written completely or not at all, and it never replaces an input."""

import contextlib
import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, TextIO

from . import signals


def _check_writable(path: Path) -> None:
    if not path.resolve().parent.is_dir():
        raise ValueError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and not path.is_file():
        raise ValueError(f"cannot write {path}: it is not a regular file")


def is_same_file(path: Path, other: Path | None) -> bool:
    """The files need not exist. On a file system that ignores case, comparing the paths is not enough."""
    if other is None:
        return False
    return other.resolve() == path.resolve() or (path.exists() and other.exists() and path.samefile(other))


def check_output(option: str, path: Path | None, others: Iterable[Path | None]) -> None:
    """Raises now if ``path`` could not be written later, or would replace another file that the command names."""
    if path is None:
        return
    _check_writable(path)
    if any(is_same_file(path, other) for other in others):
        raise ValueError(f"{option} would overwrite {path}, which another argument names")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Gives a new file to write. It replaces ``path`` only if the block ends without an error."""
    _check_writable(path)
    target = path.resolve()
    partial = target.with_name(f".{os.urandom(8).hex()}.partial")
    with signals.cleanup_first():
        try:
            with partial.open("xb") as file:
                if target.exists():  # A private file must stay private.
                    partial.chmod(stat.S_IMODE(target.stat().st_mode))
                yield file
                file.flush()
                os.fsync(file.fileno())  # Without this, a power failure could leave an empty file.
            partial.replace(target)
        except OSError as error:
            raise OSError(f"cannot write {path}: {error.strerror or error}") from None
        finally:
            partial.unlink(missing_ok=True)


def discard(stream: TextIO) -> None:
    """Redirects a standard stream whose reader has exited. Otherwise Python tries to write its buffer again at exit."""
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
