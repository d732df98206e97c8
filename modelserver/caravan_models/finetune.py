"""Trains a token classifier: python -m caravan_models.finetune FOLDER.

FOLDER/training holds recipe.json and the three splits, which caravan writes. The best model goes in FOLDER.
Progress is a JSON object a line on standard output. Run again, it goes on from its last checkpoint.
"""

import json
import random
import shutil
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers

from .kinds import Kind
from .lifetime import EXIT_UNAVAILABLE, UnavailableError, exit_with_stdin
from .loading import check_tokenizer, load_tokenizer, max_length_of
from .placement import best_device
from .tagging import Words, encode, logits_of, spans_of, tag

CHECKPOINT_SECONDS = 300
IGNORED = -100


@dataclass(frozen=True)
class Example:
    words: Words
    tags: list[str]


def report(**fields: Any) -> None:
    print(json.dumps(fields), flush=True)


def batches(examples: list[Example], size: int, seed: str) -> list[list[Example]]:
    """Shuffles, and then groups by length within stretches, since padding is wasted work."""
    order = random.Random(seed)
    shuffled = order.sample(examples, len(examples))
    groups = []
    for start in range(0, len(shuffled), 20 * size):
        stretch = sorted(shuffled[start : start + 20 * size], key=lambda e: len(e.words.tokens))
        groups += [stretch[i : i + size] for i in range(0, len(stretch), size)]
    return order.sample(groups, len(groups))


def f1(network: Any, examples: list[Example], by_span: bool) -> float:
    """Micro F1 in percent: over spans for entities, and over words, where it is accuracy, for parts of speech."""
    network.eval()
    right = total = 0
    for batch in batches(examples, 32, ""):
        for example, predicted in zip(batch, tag(network, [e.words for e in batch]), strict=True):
            ours, gold = (set(spans_of(t) if by_span else enumerate(t)) for t in (predicted, example.tags))
            right, total = right + len(ours & gold), total + len(ours) + len(gold)
    return 200 * right / max(total, 1)


class Trainer:
    def __init__(self, folder: Path) -> None:
        self.folder, self.work = folder, folder / "training"
        self.recipe = json.loads((self.work / "recipe.json").read_text("utf-8"))
        self.by_span = self.recipe["task"] == "ner"
        config = transformers.AutoConfig.from_pretrained(self.recipe["base"], trust_remote_code=False)
        self.tokenizer = load_tokenizer(self.recipe["base"], for_words=True)
        check_tokenizer(self.recipe["base"], Kind.TAGGER, self.tokenizer)
        self.max_length = max_length_of(Kind.TAGGER, config, self.tokenizer)
        self.train, self.validation, self.test = map(self.read, ("train", "validation", "test"))
        self.labels = sorted({t for example in self.train for t in example.tags})
        self.steps = len(batches(self.train, self.recipe["batch_size"], ""))  # In an epoch.
        self.checkpoint = self.work / "checkpoint.pt"
        self.state: dict[str, Any] = {"step": 0, "trials": []}
        if self.checkpoint.exists():
            self.state = torch.load(self.checkpoint, map_location="cpu")

    def read(self, split: str) -> list[Example]:
        with (self.work / f"{split}.jsonl").open(encoding="utf-8") as lines:
            rows = map(json.loads, lines)
            return [
                Example(encode(self.tokenizer, r["words"], self.max_length, r.get("text", "")), r["tags"]) for r in rows
            ]

    def fresh_network(self) -> Any:
        torch.manual_seed(self.recipe["seed"])
        return transformers.AutoModelForTokenClassification.from_pretrained(
            self.recipe["base"],
            trust_remote_code=False,
            dtype=torch.float32,
            id2label=dict(enumerate(self.labels)),
            label2id={label: i for i, label in enumerate(self.labels)},
            ignore_mismatched_sizes=True,
        ).to(best_device())

    def loss(self, network: Any, batch: list[Example]) -> torch.Tensor:
        logits = logits_of(network, [e.words for e in batch])
        targets = torch.full(logits.shape[:2], IGNORED)
        for row, example in enumerate(batch):
            for first, name in zip(example.words.firsts, example.tags, strict=True):
                if first is not None:
                    targets[row, first] = self.labels.index(name)
        return torch.nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten().to(logits.device))

    def save(self, network: Any, optimizer: torch.optim.Optimizer) -> None:
        partial = self.checkpoint.with_suffix(".part")
        torch.save({**self.state, "network": network.state_dict(), "optimizer": optimizer.state_dict()}, partial)
        partial.replace(self.checkpoint)

    def best(self) -> dict[str, Any]:
        trial: dict[str, Any] = max(self.state["trials"], key=lambda t: t["f1"])
        return trial

    def run_rate(self, index: int, rate: float) -> None:
        """Trains at one learning rate. Each step seeds itself, so a run that is resumed ends as one that was not."""
        per_rate, seed = self.steps * self.recipe["epochs"], self.recipe["seed"]
        if self.state["step"] >= (index + 1) * per_rate:
            return
        network = self.fresh_network()
        optimizer = torch.optim.Adam(network.parameters(), lr=rate, fused=True)
        weights, moments = self.state.pop("network", None), self.state.pop("optimizer", None)
        if self.state["step"] > index * per_rate:
            network.load_state_dict(weights)
            optimizer.load_state_dict(moments)
        saved = time.monotonic()
        while (step := self.state["step"] - index * per_rate) < per_rate:
            epoch, first = divmod(step, self.steps)
            network.train()
            for batch in batches(self.train, self.recipe["batch_size"], f"{seed} {epoch}")[first:]:
                torch.manual_seed(seed + self.state["step"])
                optimizer.zero_grad()
                self.loss(network, batch).backward()
                optimizer.step()
                self.state["step"] += 1
                report(step=self.state["step"], steps=per_rate * len(self.recipe["learning_rates"]))
                if time.monotonic() - saved > CHECKPOINT_SECONDS and self.state["step"] % self.steps:
                    self.save(network, optimizer)
                    saved = time.monotonic()
            self.end_epoch(network, optimizer, rate, epoch + 1)
            saved = time.monotonic()

    def end_epoch(self, network: Any, optimizer: torch.optim.Optimizer, rate: float, epoch: int) -> None:
        score = f1(network, self.validation, self.by_span)
        trial = {"learning_rate": rate, "epoch": epoch, "f1": score, "folder": f"step-{self.state['step']}"}
        self.state["trials"].append(trial)
        # The earlier best goes only once the checkpoint names the new one.
        if self.best() is trial:
            network.save_pretrained(self.work / str(trial["folder"]))
        self.save(network, optimizer)
        for folder in self.work.glob("step-*"):
            if folder.name != self.best()["folder"]:
                shutil.rmtree(folder)
        report(trial=trial)

    def run(self) -> None:
        for index, rate in enumerate(self.recipe["learning_rates"]):
            self.run_rate(index, rate)
        best = self.best()
        network: Any = transformers.AutoModelForTokenClassification.from_pretrained(self.work / best["folder"])
        test_f1 = f1(network.to(best_device()), self.test, self.by_span)
        network.save_pretrained(self.folder)
        self.tokenizer.save_pretrained(self.folder)
        report(best=best, test_f1=test_f1)


def main() -> None:
    exit_with_stdin()
    transformers.logging.set_verbosity_error()
    try:
        trainer = Trainer(Path(sys.argv[1]))
    except (OSError, ValueError, UnavailableError) as error:
        print(" ".join(str(error).split())[:400], file=sys.stderr)
        sys.exit(EXIT_UNAVAILABLE)
    trainer.run()


if __name__ == "__main__":
    main()
