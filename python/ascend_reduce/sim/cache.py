"""Keeps what has been built, under names that are made of its inputs. Processes may share the cache."""

import contextlib
import hashlib
import os
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from ..support import signals

# A thread waits for another that is making the same entry. A child process has none of those threads.
_making: dict[str, threading.Lock] = {}
os.register_at_fork(after_in_child=_making.clear)


def cache_dir() -> Path:
    """Gives the folder in which builds are kept. It is safe to delete."""
    if chosen := os.environ.get("ASCEND_REDUCE_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ascend-reduce"


def digest(value: object) -> str:
    return hashlib.sha256(value if isinstance(value, bytes) else ascii(value).encode()).hexdigest()[:32]


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """Gives a temporary folder, from which a finished file can be moved into the cache in one step."""
    cache_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
    with signals.cleanup_first(), tempfile.TemporaryDirectory(dir=cache_dir()) as folder:
        yield Path(folder)


def find(key: object, suffix: str) -> Path | None:
    """An entry's name also has the digest of its content, because loading a truncated library would crash."""
    for entry in cache_dir().glob(f"{digest(key)}-*{suffix}"):
        with contextlib.suppress(FileNotFoundError):  # Another process may have just removed it.
            if entry.name.endswith(f"-{digest(entry.read_bytes())}{suffix}"):
                return entry
            entry.unlink()
    return None


def cached(key: object, suffix: str, make: Callable[[Path], object]) -> Path:
    """Gives the entry for a key. If there is none, `make` writes it, and may put temporary files beside it."""
    name = digest(key)
    with _making.setdefault(name, threading.Lock()):
        if entry := find(key, suffix):
            return entry
        with scratch_folder() as folder:
            file = folder / f"{name}{suffix}"
            make(file)
            return file.replace(cache_dir() / f"{name}-{digest(file.read_bytes())}{suffix}")


def _has_content(file: Path, content: str | Path) -> bool:
    if isinstance(content, Path):
        return file.is_symlink() and file.readlink() == content
    return file.is_file() and file.read_bytes() == os.fsencode(content)


def cached_folder(files: Mapping[str, str | Path]) -> Path:
    """Gives a folder that has these files. Each has its text, or is a symbolic link to its path."""
    folder = cache_dir() / digest(sorted(files.items()))
    for name, content in files.items():
        file = folder / name
        if not _has_content(file, content):
            with scratch_folder() as scratch:
                if isinstance(content, Path):
                    (scratch / "file").symlink_to(content)
                else:
                    (scratch / "file").write_bytes(os.fsencode(content))
                file.parent.mkdir(parents=True, exist_ok=True)
                (scratch / "file").replace(file)
    return folder
