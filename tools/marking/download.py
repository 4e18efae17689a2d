"""Read a folder or a zip, and the zips inside it, as one tree. Nothing is unpacked on to disk."""

import io
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from charset_normalizer import from_bytes

from lessons_lib.language import _

from .notebook import Notebook, Refused, parse

MB = 1_000_000
LARGEST_NOTEBOOK = 50 * MB  # a workbook is about 0.02 MB
LARGEST_ARCHIVE = 500 * MB  # a student's, unpacked; their whole folder is about 5 MB
LARGEST_DOWNLOAD = 5000 * MB  # the class's, unpacked
MOST_FILES = 100_000  # in one archive
MOST_ARCHIVES = 4  # one inside another
LONGEST_PATH = 50  # folders, one inside another

NOTEBOOK_ENDINGS = (".ipynb", ".ipynb.txt", ".ipynb.json")  # some browsers add to the name
LITTER = (".", "__MACOSX", "Thumbs.db", "desktop.ini")
HAS_UTF8_NAME = 0x800  # a flag of the zip format, which macOS and Windows often leave unset
NAME_ENCODINGS = ["utf_8", "gb18030", "cp850"]
# zipfile unpacks the other methods without a bound, whatever size the archive declares.
SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)

Opener = Callable[[], IO[bytes]]


@dataclass
class Entry:
    """A file, or a folder or an archive with its children."""

    path: PurePosixPath
    children: list["Entry"] = field(default_factory=list)
    is_file: bool = False
    notebook: Notebook | None = None
    first_line: str = ""  # of a .txt file, which is where Blackboard names the student
    problem: str = ""

    @property
    def name(self) -> str:
        return unicodedata.normalize("NFC", self.path.name)

    def walk(self) -> Iterator["Entry"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass
class Allowance:
    """The bytes that an archive, together with those inside it, may still unpack to."""

    limit: int
    used: int = 0

    def spend(self, size: int) -> None:
        self.used += size
        if self.used > self.limit:
            reason = _("Not marked: the archive unpacks to more than {limit:,} MB.")
            raise Refused(reason.format(limit=self.limit // MB))


def read_download(path: Path) -> Entry:
    """Everything in `path`. If it cannot be read at all, the entry's `problem` says why."""
    if path.is_dir():
        return _on_disk(path, PurePosixPath())
    if path.name.lower().endswith(NOTEBOOK_ENDINGS):
        return Entry(PurePosixPath(), [_on_disk(path, PurePosixPath(path.name))])
    root = Entry(PurePosixPath())
    try:
        root.children = _in_archive(path, root.path, Allowance(LARGEST_DOWNLOAD), depth=0)
    except Refused as error:
        root.problem = str(error)
    return root


def _on_disk(path: Path, shown: PurePosixPath) -> Entry:
    try:
        if not path.is_dir():
            return _file(shown, path.stat().st_size, lambda: path.open("rb"), None, depth=0)
        kept = [child for child in sorted(path.iterdir()) if not child.name.startswith(LITTER)]
    except OSError:
        return Entry(shown, problem=_("Not marked: it could not be opened."))
    if len(shown.parts) > 1 and path.is_symlink():  # it may lead to another student's work
        return Entry(shown, problem=_("Not marked: it is a link to another folder."))
    return Entry(shown, [_on_disk(child, shown / child.name) for child in kept])


def _file(
    path: PurePosixPath, size: int, opener: Opener, allowance: Allowance | None, depth: int
) -> Entry:
    def read(limit: int) -> bytes:
        if size > limit:
            reason = _("Not marked: it is larger than {limit:,} MB.")
            raise Refused(reason.format(limit=limit // MB))
        with opener() as stream:
            return stream.read(size + 1)  # asking for more than there is checks the checksum

    entry, name = Entry(path, is_file=True), path.name.lower()
    try:
        if name.endswith(NOTEBOOK_ENDINGS):
            entry.notebook = parse(read(LARGEST_NOTEBOOK))
        elif name.endswith(".zip"):
            archive = io.BytesIO(read(LARGEST_ARCHIVE))
            allowance = allowance or Allowance(LARGEST_ARCHIVE)
            entry.children = _in_archive(archive, path, allowance, depth + 1)
        elif name.endswith(".txt"):
            with opener() as stream:
                entry.first_line = stream.readline(500).decode("utf-8-sig", "replace").strip()
    except DAMAGE:
        entry.problem = _("Not marked: it is damaged, or is locked with a password.")
    except Refused as error:
        entry.problem = str(error)
    return entry


def _in_archive(
    source: Path | IO[bytes], shown: PurePosixPath, allowance: Allowance, depth: int
) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(source)
    except DAMAGE:
        raise Refused(_("Not marked: the archive is damaged, or is not a zip.")) from None
    with archive:
        members = archive.infolist()
        _refuse_if_unsafe(members, depth)
        allowance.spend(sum(member.file_size for member in members))
        # Each student's archive has an allowance of its own, so that one cannot use up another's.
        shared = allowance if depth else None
        folders = {shown: Entry(shown)}

        def folder(path: PurePosixPath) -> Entry:
            if path not in folders:
                folders[path] = Entry(path)
                folder(path.parent).children.append(folders[path])
            return folders[path]

        for name, member in sorted(zip(_names(members), members), key=lambda pair: pair[0]):
            if any(part.startswith(LITTER) for part in PurePosixPath(name).parts):
                continue
            if name.endswith("/"):
                folder(shown / name)
            else:
                opener = partial(archive.open, member)
                entry = _file(shown / name, member.file_size, opener, shared, depth)
                folder(shown / PurePosixPath(name).parent).children.append(entry)
    return folders[shown].children


def _refuse_if_unsafe(members: list[zipfile.ZipInfo], depth: int) -> None:
    if len(members) > MOST_FILES:
        reason = _("Not marked: the archive holds more than {limit:,} files.")
        raise Refused(reason.format(limit=MOST_FILES))
    paths = [PureWindowsPath(member.filename) for member in members]  # it knows both slashes
    if any(path.root or ".." in path.parts for path in paths):
        raise Refused(_("Not marked: the archive points outside its own folder."))
    if depth >= MOST_ARCHIVES or any(len(path.parts) > LONGEST_PATH for path in paths):
        raise Refused(_("Not marked: its archives or folders are nested too deeply."))
    if any(member.compress_type not in SAFE_METHODS for member in members):
        raise Refused(_("Not marked: the archive is not compressed in the usual way, Deflate."))


def _names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Each member's path as it was written. zipfile reads an unflagged one as code page 437."""
    unflagged = [member for member in members if not member.flag_bits & HAS_UTF8_NAME]
    raw = {member: member.orig_filename.encode("cp437") for member in unflagged}
    # Names are not prose, so no amount of punctuation may rule an encoding out.
    found = from_bytes(b"\n".join(raw.values()), cp_isolation=NAME_ENCODINGS, threshold=100)
    encoding = found[0].encoding
    names = (raw[one].decode(encoding) if one in raw else one.filename for one in members)
    return [name.replace("\\", "/") for name in names]
