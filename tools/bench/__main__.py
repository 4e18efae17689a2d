"""Measure speed and memory, and print the tables of docs/performance.md."""

import argparse
import subprocess
import sys

PARTS = [
    "solver",
    "cold_start",
    "tables",
    "checker",
    "lessons",
    "classroom",
    "controls",
    "lite",
    "site",
    "folder",
    "marking",
]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python run.py bench", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    failed = False
    for part in parts:  # each in its own process, so that none inherits another's memory
        print(f"\n## {part}\n", flush=True)
        command = f"from tools.bench.{part} import main; main()"
        failed |= subprocess.call([sys.executable, "-c", command]) != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
