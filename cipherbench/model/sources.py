"""A kernel's file and the headers that it includes, read at one moment and without a compiler."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from cipherbench.base import paths
from cipherbench.base.errors import InputError
from cipherbench.base.files import digest, write_bytes

_INCLUDE = re.compile(rb'#\s*include\s*(?:"([^"\n]+)"|<([^>\n]+)>)')


@dataclass(frozen=True)
class Source:
    """Its paths are relative to the one folder that holds them all."""

    file: str
    include: list[str]
    contents: dict[str, bytes]
    #: Of the contents and of our own headers, wherever they lie and whatever they are called.
    digest: str

    @classmethod
    def read(cls, path: Path, include: Sequence[Path] = ()) -> "Source":
        path, include = path.resolve(), [folder.resolve() for folder in include]
        found = _included([path], include)
        in_tree = path.is_relative_to(paths.TREE / "kernels")
        kept = {file: content for file, (content, ours) in found.items() if in_tree or not ours}
        used = [one for one in include if any(file.is_relative_to(one) for file in kept)]
        root = Path(os.path.commonpath([*(file.parent for file in kept), *used]))
        return cls(
            str(path.relative_to(root)),
            [str(folder.relative_to(root)) for folder in used],
            {str(file.relative_to(root)): content for file, content in kept.items()},
            digest([sha256(content).hexdigest() for content, _ in found.values()]),
        )

    def write(self, folder: Path) -> None:
        for name, content in self.contents.items():
            write_bytes(folder / name, content)


def source_digest(files: Iterable[Path]) -> str:
    """Covers the files and all that they include, wherever the tree lies."""
    found = _included([file.resolve() for file in files if file.is_file()], ())
    return digest(sorted(sha256(content).hexdigest()[:16] for content, _ in found.values()))


def _included(files: Sequence[Path], include: Sequence[Path]) -> dict[Path, tuple[bytes, bool]]:
    """Each file's content, and whether it came from our tree. Headers are looked for in the
    compiler's order, in every branch of an #if; those not found are the system's."""
    found: dict[Path, tuple[bytes, bool]] = {}
    waiting = [(file, False) for file in files]
    while waiting:
        path, ours = waiting.pop()
        name = Path(os.path.normpath(path))
        if name in found:
            continue
        try:
            found[name] = path.read_bytes(), ours
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}") from None
        for quoted, angled in _INCLUDE.findall(found[name][0]):
            header = os.fsdecode(quoted or angled)
            folders = [(path.parent, ours)] if quoted else []
            folders += [*((folder, False) for folder in include), (paths.TREE, True)]
            places = ((folder / header, mark) for folder, mark in folders)
            waiting += [place for place in places if os.path.isfile(place[0])][:1]
    return found
