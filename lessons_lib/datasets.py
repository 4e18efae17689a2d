"""The data sets of the course. Their origins and file formats are in data/README.md."""

import contextlib
import functools
import gzip
import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from lessons_lib import ROOT
from lessons_lib.arguments import check_shapes
from lessons_lib.model import Array

DATA = ROOT / "data"
PENGUINS = DATA / "penguins.csv"
BANK = DATA / "bank.csv"
IRIS_MD5 = "f2e7fef362afb4843f0c6e617e466ed3"
CSV_LIMIT = 1_000_000_000  # bytes; all of MNIST takes an eighth of this
LINE_LIMIT = 1_000_000  # characters read at once; an image takes about 2,000
SEPARATORS = str.maketrans(",;|\"'", "     ")  # no pixel holds one, so all can stand for a space


def load_mnist(split: str = "train") -> tuple[Array, Array]:
    """The uint8 images (m, 784) and their digits (m,), for the split "train" or "test"."""
    return _load_digits(split, list(range(10)))


def load_digit_pair(
    negative: int = 8, positive: int = 4, split: str = "train"
) -> tuple[Array, Array]:
    """The images X of two digits, scaled to [0, 1], and labels y that are 1 for `positive`."""
    for digit in (negative, positive):
        if digit not in range(10):
            raise ValueError(f"A digit is a whole number from 0 to 9; got {digit!r}.")
    if negative == positive:
        raise ValueError(f"Choose two different digits; both are {negative}.")
    images, digits = _load_digits(split, [int(negative), int(positive)])
    return images / 255, (digits == positive).astype(int)


def load_iris_pair() -> tuple[Array, Array]:
    """Sepal length and width in cm (100, 2), and labels: 0 for setosa, 1 for versicolor."""
    path = DATA / "iris.csv"
    lines = path.read_text(encoding="latin-1").splitlines() if path.is_file() else []
    if hashlib.md5("\n".join(lines).encode(), usedforsecurity=False).hexdigest() != IRIS_MD5:
        raise _damaged(path)
    rows = np.array([line.split(",") for line in lines[1:101]])
    return rows[:, :2].astype(float), (rows[:, 4] == "versicolor").astype(int)


def hold_out(X: Array, y: Array) -> tuple[Array, Array, Array, Array]:
    """X_train, y_train, X_val, y_val: the first four fifths of the rows, then the rest."""
    check_shapes({"X": X, "y": y})
    cut = len(y) * 4 // 5
    return X[:cut], y[:cut], X[cut:], y[cut:]


def read_mnist_csv(path: str | Path) -> tuple[Array, Array]:
    """As `load_mnist`, from a CSV (or .csv.gz) whose rows are a digit and then 784 pixels."""
    path = Path(path).expanduser()
    pixels, digits = bytearray(), bytearray()
    for number, line in enumerate(_lines(path), start=1):
        cells = line.translate(SEPARATORS).split()
        # An image has only 256 shades for its 784 pixels, so cells that mostly differ are names.
        if not cells or (not digits and len(set(cells)) > len(cells) / 2):
            continue
        try:
            if len(cells) != 785:
                raise ValueError(f"expected 785 values (a digit, 784 pixels), not {len(cells)}")
            digits.append(_whole_number(cells[0]))
            pixels.extend(map(_whole_number, cells[1:]))
            if digits[-1] > 9:
                raise ValueError(f"expected a digit from 0 to 9 first, not {cells[0]}")
        except ValueError as error:
            raise ValueError(f"{path.name}, line {number}: {error}.") from None
    if not digits:
        raise ValueError(f"{path.name} has no row of 785 whole numbers from 0 to 255.")
    images = np.frombuffer(pixels, np.uint8).reshape(-1, 784)
    if not any(digits) and images[:, -1].any():  # in MNIST, the corners are blank
        raise ValueError(f"{path.name} seems to have the digit last in each row; put it first.")
    return images, np.array(digits, dtype=int)


def _lines(path: Path) -> Iterator[str]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            file.seek(CSV_LIMIT)
            if file.read(1):
                raise ValueError(f"{path.name} is over the limit of {CSV_LIMIT:,} bytes of text.")
            file.seek(0)
            text = io.TextIOWrapper(file, "utf-8-sig", errors="replace")
            while line := text.readline(LINE_LIMIT):
                yield line
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{path.name} is cut short or damaged: {error}.") from None


@functools.lru_cache(maxsize=1024)  # the same few spellings come millions of times
def _whole_number(cell: str) -> int:
    with contextlib.suppress(ValueError):
        if float(cell) in range(256):
            return int(float(cell))
    raise ValueError(f"expected a whole number from 0 to 255, in UTF-8, not {cell[:20]!r}")


def _load_digits(split: str, wanted: list[int]) -> tuple[Array, Array]:
    if split not in ("train", "test"):
        raise ValueError(f'split must be "train" or "test"; got {split!r}.')
    path = DATA / f"mnist-{split}.npz"
    try:
        # Each digit is packed apart, so a pair unpacks only a fifth of the file.
        with path.open("rb") as file, np.load(file) as archive:
            digits = archive["digits"].astype(int)
            digits = digits[np.isin(digits, wanted)]
            images = np.empty((len(digits), 784), dtype=np.uint8)
            for digit in wanted:
                images[digits == digit] = archive[f"images_of_{digit}"]
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise _damaged(path) from error
    return images, digits


def _damaged(path: Path) -> ValueError:
    return ValueError(
        f"The data file {path} is missing or damaged. "
        "Restore it with `git restore data`, or install the course again."
    )
