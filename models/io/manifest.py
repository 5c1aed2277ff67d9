"""Folders that a command writes again and again, without ever replacing what a user has made."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from stonefield.models.errors import InputError
from stonefield.models.io.files import make_folder, write_atomically

Entry = tuple[str, str]  # a file's name within the folder, with `/`, and its SHA-256

# In English only: no command that shows these has --lang.
_NOT_A_FOLDER = "cannot write to {folder}: it is not a folder"
_EDITED = "{path} has been edited"
_FOREIGN = "{path} is not from `stonefield {command}`"
_ADVICE = ", so nothing is written. Move it away, or name a new folder"


def checksum(content: bytes) -> str:
    return sha256(content).hexdigest()


class Manifest:
    """The files that `command` wrote in `folder`. The file `name` lists them as `sha256sum` does.

    `unlisted` vouches for more, which a release wrote before it kept such a list.
    """

    def __init__(
        self, folder: Path, name: str, command: str, unlisted: Iterable[Entry] = ()
    ) -> None:
        self.folder, self.name, self.command = folder, name, command
        if folder.exists() and not folder.is_dir():
            raise InputError(_NOT_A_FOLDER, folder=folder)
        self._entries = set(unlisted)
        if self.holds(name):
            for line in (folder / name).read_text("utf-8", "replace").splitlines():
                digest, _, listed = line.partition("  ")
                self._entries.add((listed, digest))

    @property
    def names(self) -> set[str]:
        return {name for name, _ in self._entries}

    def holds(self, name: str) -> bool:
        """Whether `name` is a plain file, reached from the folder through no link and no `..`."""
        path = self.folder.resolve() / name
        return path.is_file() and path.resolve() == path and self.folder.resolve() in path.parents

    def require_untouched(self, names: Iterable[str]) -> None:
        """Refuse unless each of `names` is missing, or just as the command wrote it."""
        for name in names:
            path = self.folder / name
            if (path.exists() or path.is_symlink()) and not self._is_untouched(name):
                message = _EDITED if name in self.names else _FOREIGN
                raise InputError(message + _ADVICE, path=path, command=self.command)

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write `files` in their order, and delete the earlier ones that are untouched.

        Meanwhile both are listed, so a folder that is cut short can be written again.
        """
        self.require_untouched([self.name, *files])
        stale = [name for name in self.names - files.keys() if self._is_untouched(name)]
        entries = {(name, checksum(content)) for name, content in files.items()}
        make_folder(self.folder)
        self._list(self._entries | entries)
        for name, content in files.items():
            make_folder((self.folder / name).parent)
            write_atomically(self.folder / name, content)
        for name in stale:
            (self.folder / name).unlink()
        self._list(entries)

    def _is_untouched(self, name: str) -> bool:
        if not self.holds(name):
            return False
        if name == self.name:
            return True
        return name in self.names and self._entry(name) in self._entries

    def _entry(self, name: str) -> Entry:
        return name, checksum((self.folder / name).read_bytes())

    def _list(self, entries: set[Entry]) -> None:
        lines = (f"{digest}  {name}\n" for name, digest in sorted(entries))
        write_atomically(self.folder / self.name, "".join(lines))
        self._entries = entries
