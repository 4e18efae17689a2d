"""Count how `check` judges batches of answers, and the processor time that it takes.

python -m tools.bench.checker [BATCH ...] [--show]
"""

import argparse
import contextlib
import io
import time
from collections import Counter
from pathlib import Path
from statistics import median

from lessons_lib.checker import check
from tests.checker_samples import BATCHES, read_batch

HELPED = ("cause and line", "cause", "line", "line, for ordinary inputs")


def score(batch: Path, show: bool) -> None:
    outcomes: Counter[str] = Counter()
    times: dict[bool, list[float]] = {True: [], False: []}
    for sample in read_batch(batch):
        function = sample.function()
        with contextlib.redirect_stdout(io.StringIO()):
            start = time.process_time()
            verdict = check(sample.exercise, function)
            times[bool(verdict)].append(1000 * (time.process_time() - start))
        outcome = sample.outcome(verdict)
        outcomes[outcome] += 1
        if show and outcome != "accepted":
            print(f"== {sample.place}: {outcome} ({verdict.mistake}, line {verdict.line})")
            print(sample.code.rstrip(), *(f"  > {one}" for one in verdict.advice), sep="\n")
    right = outcomes["accepted"] + outcomes["wrongly rejected"]
    wrong, helped = outcomes.total() - right, sum(outcomes[one] for one in HELPED)
    print(f"{batch.name}: {right} right and {wrong} wrong answers")
    print("  " + "; ".join(f"{outcome}: {count}" for outcome, count in sorted(outcomes.items())))
    print(f"  given a cause or a line: {helped} of {wrong} ({helped / max(wrong, 1):.0%})")
    for passed, label in ((True, "passed"), (False, "failed")):
        if spent := times[passed]:
            print(f"  checks that {label}: median {median(spent):.1f} ms, most {max(spent):.1f} ms")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batches", nargs="*", type=Path, default=BATCHES[:1])
    parser.add_argument("--show", action="store_true", help="print each rejection, for review")
    options = parser.parse_args(arguments)
    for batch in options.batches:
        score(batch, options.show)


if __name__ == "__main__":
    main()
