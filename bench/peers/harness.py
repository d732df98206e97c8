"""Asks lm-evaluation-harness the requests in a file of JSON lines, and prints a line for each answer."""

import json
import sys
from pathlib import Path

from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM


def main(name: str, batch_size: str, path: str) -> None:
    model = HFLM(name, device="cpu", dtype="float32", batch_size=int(batch_size))
    rows = [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]
    if "prompt" in rows[0]:
        chats = [model.apply_chat_template([{"role": "user", "content": row["prompt"]}]) for row in rows]
        settings = {"until": [], "max_gen_toks": 30, "do_sample": False}
        answers = model.generate_until([Instance("generate_until", {}, (chat, settings), 0) for chat in chats])
    else:
        asked = [Instance("loglikelihood", {}, (row["context"], row["entity"]), 0) for row in rows]
        answers = [logprob for logprob, _ in model.loglikelihood(asked)]
    for answer in answers:
        print(json.dumps(answer))


if __name__ == "__main__":
    main(*sys.argv[1:])
