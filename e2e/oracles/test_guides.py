"""Runs the guides of the manual, and compares what they show with what their commands print.

A guide's `console` blocks are run in order, in an empty folder. A block after "Save this as `NAME`:" is written there.
An output that ends in an ellipsis is only the start. UPDATE=1 writes today's outputs into the guides.
"""

import os
import re
import shlex
import subprocess
import sys

import pytest
from conftest import CARAVAN, ROOT

DATA = ROOT.parent / "shared" / "data"
BLOCK = re.compile(r"(?:[Ss]ave this as `(\S+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
MORE = "…"
ASKS_A_MODEL = re.compile(r"caravan run-batch|caravan probe (?!.*--(dry-run|batch-out))", re.DOTALL)
DURATION = re.compile(r"\b\d[\d.m]*s\b")
NUMBER = re.compile(r" *-?\d[\d.,]* *")


def steps(block):
    """Yields each command of a block, with the lines that are shown after it."""
    for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        while command.count('"') % 2:
            command += "\n" + shown.pop(0)
        yield command, shown


class Reader:
    """Follows one guide."""

    def __init__(self, caravan):
        self.caravan = caravan
        self.has_asked = self.has_skipped = False
        for lang in ("ar", "en"):
            (caravan.folder / f"wiki-{lang}").mkdir()
            for i, shard in enumerate(sorted(DATA.glob(f"corpus/c4-{lang}.*"))):
                (caravan.folder / f"wiki-{lang}" / f"part-{i}.json.gz").symlink_to(shard)

    def run(self, command):
        # The published benchmarks are at hand, and a reader has a terminal.
        command = re.sub(r"(?<=caravan load )(camel2|bear)$", lambda name: shlex.quote(str(DATA / name[0])), command)
        command = command.replace("caravan sql ", "caravan sql --format table ")
        path = os.pathsep.join([str(CARAVAN.parent), os.path.dirname(sys.executable), os.environ["PATH"]])  # noqa: PTH120
        env = {**self.caravan.env, "PATH": path}
        done = subprocess.run(
            ["sh", "-c", command], cwd=self.caravan.folder, env=env, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        return [line.rstrip() for line in done.stdout.splitlines()]

    def follow(self, command, shown):
        """Returns the lines to show. After a model has been asked, numbers may differ by processor."""
        if ASKS_A_MODEL.search(command):
            self.has_asked, self.has_skipped = True, not os.environ.get("LONG")
            if self.has_skipped:
                return shown
        printed = self.run(command)
        if not shown or self.has_skipped:
            return shown
        if shown[-1] == MORE:
            printed = [*printed[: len(shown) - 1], MORE]
        if not os.environ.get("UPDATE"):
            varying = NUMBER if self.has_asked else DURATION
            assert [varying.sub("", line) for line in printed] == [varying.sub("", line) for line in shown], command
        return printed

    def read(self, block):
        name, kind, text = block.groups()
        if name:
            (self.caravan.folder / name).parent.mkdir(exist_ok=True)
            (self.caravan.folder / name).write_text(text, "utf-8")
        if kind != "console":
            return block[0]
        lines = [line for command, shown in steps(text) for line in ("$ " + command, *self.follow(command, shown))]
        return "\n".join(["```console", *lines, "```"])


@pytest.mark.parametrize("guide", sorted((ROOT / "docs" / "guides").glob("*.md")), ids=lambda path: path.stem)
def test_a_guide_shows_what_its_commands_print(caravan, guide):
    """`make test` leaves out the commands that download a model, and `make test-long` runs them all."""
    if not DATA.exists() and not os.environ.get("CI"):
        pytest.skip("it needs ../shared/data")
    text = guide.read_text("utf-8")
    assert "```console" in text
    followed = BLOCK.sub(Reader(caravan).read, text)
    if os.environ.get("UPDATE"):
        guide.write_text(followed, "utf-8")
