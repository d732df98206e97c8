"""quiz.py MODEL KIND BATCH FILE asks lm-pub-quiz the facts in a file of JSON lines, and prints each one's scores."""

import json
import sys
from pathlib import Path

from lm_pub_quiz import Evaluator


def main(name: str, kind: str, batch_size: str, path: str) -> None:
    evaluator = Evaluator.from_model(name, model_type=kind)
    for fact in map(json.loads, Path(path).read_text("utf-8").splitlines()):
        scores = evaluator.score_answers(
            template=fact["template"],
            answers=fact["choices"],
            subject=fact["text"],
            reduction="sum",
            batch_size=int(batch_size),
        )
        print(json.dumps(scores))


if __name__ == "__main__":
    main(*sys.argv[1:])
