import gzip
import hashlib
import re
import shutil
import struct
import tracemalloc

import numpy as np
import pytest

from lessons_lib import datasets


def test_every_checksum_in_the_data_readme():
    files = {
        name: (datasets.DATA / name).read_bytes()
        for name in ("iris.csv", "penguins.csv", "bank.csv")
    }
    for split, prefix in [("train", "train"), ("test", "t10k")]:
        images, digits = datasets.load_mnist(split)
        assert images.dtype == np.uint8 and images.shape == (len(digits), 784)
        head = struct.pack(">4i", 2051, len(digits), 28, 28)
        files[f"{prefix}-images-idx3-ubyte"] = head + images.tobytes()
        head = struct.pack(">2i", 2049, len(digits))
        files[f"{prefix}-labels-idx1-ubyte"] = head + digits.astype(np.uint8).tobytes()
    listed = re.findall(r"([0-9a-f]{32})  (\S+)", (datasets.DATA / "README.md").read_text("utf-8"))
    assert {name: md5 for md5, name in listed} == {
        name: hashlib.md5(content).hexdigest() for name, content in files.items()
    }


@pytest.mark.parametrize(("negative", "positive"), [(8, 4), (8, 0), (1, 0), (0, 1)])
def test_a_pair_is_picked_scaled_and_relabelled(negative, positive):
    images, digits = datasets.load_mnist("test")
    keep = (digits == negative) | (digits == positive)
    X, y = datasets.load_digit_pair(negative, positive, "test")
    np.testing.assert_array_equal(X, images[keep] / 255)
    np.testing.assert_array_equal(y, digits[keep] == positive)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((4, 4), "two different"),
        ((4, 10), "0 to 9"),
        (("8", 4), "0 to 9"),
        ((8, 4, "val"), "split"),
    ],
)
def test_a_wrong_pair_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        datasets.load_digit_pair(*arguments)


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:900] + b"12345678" + b[908:]],
    ids=["empty", "cut short", "overwritten"],
)
def test_a_damaged_file_is_named(damage, tmp_path, monkeypatch):
    for name in ("mnist-test.npz", "iris.csv"):
        (tmp_path / name).write_bytes(damage((datasets.DATA / name).read_bytes()))
    monkeypatch.setattr(datasets, "DATA", tmp_path)
    for load in (lambda: datasets.load_mnist("test"), datasets.load_iris_pair, datasets.load_mnist):
        with pytest.raises(ValueError, match=r"(npz|csv) is missing or damaged"):
            load()


IMAGES, DIGITS = (array[:4] for array in datasets.load_mnist("test"))
CLEAN = "".join(",".join(map(str, [d, *row])) + "\n" for d, row in zip(DIGITS, IMAGES))
HEADER = "label," + ",".join(f"pixel{j}" for j in range(784)) + "\n"
AS_SAVED = {
    "no header": CLEAN,
    "header": HEADER + CLEAN,
    "1x1 header": "label,"
    + ",".join(f"{j // 28 + 1}x{j % 28 + 1}" for j in range(784))
    + "\n"
    + CLEAN,
    "numbered header": ",".join(map(str, range(785))) + "\n" + CLEAN,
    "label and numbers": "label," + ",".join(map(str, range(784))) + "\n" + CLEAN,
    "title and gaps": "MNIST, 2024\n\n" + HEADER + CLEAN.replace("\n", "\n,,,\n"),
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "semicolons": (HEADER + CLEAN).replace(",", ";"),
    "spaced names": HEADER.replace("pixel", "pixel ") + CLEAN,
    "spaces": CLEAN.replace(",", " "),
    "tabs": CLEAN.replace(",", "\t"),
    "padded": CLEAN.replace(",", " , "),
    "quoted": re.sub(r"\d+", r'"\g<0>"', CLEAN),
    "floats": re.sub(r"\d+", lambda n: f"{int(n[0]):.18e}", CLEAN),
}


@pytest.mark.parametrize("style", AS_SAVED)
def test_a_csv_loses_no_row(style, tmp_path):
    path = tmp_path / "mnist.csv"
    path.write_bytes(AS_SAVED[style].encode())
    images, digits = datasets.read_mnist_csv(path)
    assert images.dtype == np.uint8
    np.testing.assert_equal((images, digits), (IMAGES, DIGITS))


def test_a_gzipped_csv(tmp_path):
    (tmp_path / "mnist.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    np.testing.assert_equal(datasets.read_mnist_csv(tmp_path / "mnist.csv.gz"), (IMAGES, DIGITS))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER, "no row of 785"),
        (CLEAN[:-40], "line 4: expected 785"),
        (CLEAN.replace(",0,", ",x,", 1), "line 1: .* not 'x'"),
        (CLEAN.replace(",0,", ",,", 1), "line 1: expected 785"),
        (CLEAN.replace(",0,", ",0.5,", 1), "whole number"),
        ("12" + CLEAN[1:], "a digit from 0 to 9"),
        (re.sub(r"(?m)^(\d),(.*)$", r"\2,\1", CLEAN), "digit last"),
    ],
    ids=range(7),
)
def test_a_bad_csv_names_its_cause(text, cause, tmp_path):
    (tmp_path / "mnist.csv").write_text(text)
    with pytest.raises(ValueError, match=cause):
        datasets.read_mnist_csv(tmp_path / "mnist.csv")


def test_a_csv_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets, "CSV_LIMIT", 100)
    with pytest.raises(ValueError, match="over the limit"):
        datasets.read_mnist_csv(shutil.copy(datasets.PENGUINS, tmp_path))


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-30], lambda b: b[5:], lambda b: b[:40] + bytes(30) + b[70:]]
)
def test_a_damaged_gzip_is_named(damage, tmp_path):
    (tmp_path / "mnist.csv.gz").write_bytes(damage(gzip.compress(CLEAN.encode())))
    with pytest.raises(ValueError, match="mnist.csv.gz is cut short or damaged"):
        datasets.read_mnist_csv(tmp_path / "mnist.csv.gz")


def test_a_csv_takes_little_more_memory_than_its_images(tmp_path):
    (tmp_path / "mnist.csv").write_text(CLEAN * 250)
    tracemalloc.start()
    images, _ = datasets.read_mnist_csv(tmp_path / "mnist.csv")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(images) == 1000 and peak < 2 * images.nbytes


def test_hold_out_keeps_the_last_fifth_and_refuses_mismatched_lengths():
    assert datasets.hold_out(list("abcde"), range(5)) == (
        list("abcd"),
        range(4),
        ["e"],
        range(4, 5),
    )
    with pytest.raises(ValueError, match="X has 4 but y has 3"):
        datasets.hold_out(IMAGES, DIGITS[:3])
