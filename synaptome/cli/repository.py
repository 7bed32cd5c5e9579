"""The scope of a git repository, so that projects don't bleed together."""

import hashlib
import os
import re
from pathlib import Path

_NAME_CHARACTERS = 40
_HASH_CHARACTERS = 8
_PERSONAL = "personal"  # Not the root, which every project would inherit.


def working_scope(folder: Path, pin: str) -> str:
    """Where the work in `folder` is remembered, for a key with this pin."""
    scope = repository_scope(folder) or _PERSONAL
    return f"{pin}/{scope}" if pin else scope


def repository_scope(folder: Path) -> str | None:
    """`projects/NAME-HASH`, the same in every subfolder and worktree. None outside a repository.

    The hash is of the repository's place on disk, which commits and remotes don't change.
    """
    folder = folder.resolve()
    for candidate in (folder, *folder.parents):
        if store := _store_of(candidate):
            name = store.parent.name if store.name.startswith(".") else store.name
            readable = re.sub(r"[^\w.-]+", "-", name.removesuffix(".git")).strip("-.")
            digest = hashlib.sha256(os.fsencode(store)).hexdigest()[:_HASH_CHARACTERS]
            return f"projects/{readable[:_NAME_CHARACTERS] or 'repository'}-{digest}"
    return None


def _store_of(folder: Path) -> Path | None:
    """The folder that all worktrees share. Not asked of git, which an editor's PATH may lack."""
    store = folder / ".git"
    try:
        if store.is_file():
            store = folder / _path_in(store).removeprefix("gitdir: ")
        if not (store / "HEAD").exists():
            return None
        if (store / "commondir").exists():
            store /= _path_in(store / "commondir")
        return store.resolve()
    except (OSError, ValueError):
        return None


def _path_in(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).rstrip("\r\n")
