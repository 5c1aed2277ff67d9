"""Score the statement reader on published statements, and time it.

    python benchmarks/statements.py statements.jsonl

Each line of the file is a JSON object with `id`, `text` and `answers`: the author's key for each
question, or null. Exit code 1 means that a statement got a wrong answer, that under 95% of the
keyed ones were right, or that a whole process took over 1 s.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from measuring import hardware, whole_process

from stonefield.models.exam import NotUnderstood, read_statement
from stonefield.search.exam.statements import settled

LEAST_RIGHT, MOST_SECONDS = 0.95, 1.0
TIMED = 5  # the slowest statements, and as many spread over the rest


def score(entry: dict[str, Any]) -> tuple[str, str]:
    """Right, refused or wrong, and why. With no key, right means only that it was answered."""
    try:
        statement, answers = settled(read_statement(entry["text"]))
    except NotUnderstood as refusal:
        return "refused", str(refusal)[:200]
    if any(answer.status != "complete" for answer in answers):
        return "refused", "undecided"
    texts, keys = [answer.text for answer in answers], entry["answers"]
    # Some keys have spaces although their question asks for none.
    fits = [
        key is None or text == key.replace(" ", asked.glue)
        for text, key, asked in zip(texts, keys, statement.questions, strict=False)
    ]
    right = len(texts) == len(keys) and all(fits)
    return "right" if right else "wrong", f"{texts} for the key {keys}"


def seconds_of_process(text: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "statement.txt").write_text(text, encoding="utf-8")
        return whole_process(Path(folder), "exam", "--statement", str(path))[0]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("path", type=Path)
    lines = parser.parse_args().path.read_text(encoding="utf-8").splitlines()
    print(hardware())
    keyed: Counter[str] = Counter()
    unkeyed: Counter[str] = Counter()
    answered = []
    for entry in map(json.loads, filter(None, lines)):
        began = time.process_time()
        verdict, detail = score(entry)
        (keyed if any(entry["answers"]) else unkeyed)[verdict] += 1
        if verdict == "right":
            answered.append((time.process_time() - began, entry["text"]))
        else:
            print(f"{verdict} {entry['id']}: {detail}")
    print(f"keyed: {keyed['right']} right, {keyed['refused']} refused, {keyed['wrong']} wrong")
    print(
        f"with no key: {unkeyed['right']} answered, {unkeyed['refused']} refused, "
        f"{unkeyed['wrong']} with another number of questions"
    )
    answered.sort(reverse=True)
    spread = answered[TIMED :: len(answered) // TIMED + 1]
    seconds = [seconds_of_process(text) for _, text in answered[:TIMED] + spread] or [0.0]
    print(f"whole process: worst {max(seconds):.2f} s, median {statistics.median(seconds):.2f} s")
    accurate = keyed["right"] >= LEAST_RIGHT * keyed.total() and not (keyed + unkeyed)["wrong"]
    sys.exit(0 if accurate and max(seconds) <= MOST_SECONDS else "Targets were missed")


if __name__ == "__main__":
    main()
