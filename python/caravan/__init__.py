"""caravan from Python: each method of a study runs a command, and its keywords are that command's flags."""

from caravan.command import CaravanError
from caravan.study import Figure, Study, open

__all__ = ["CaravanError", "Figure", "Study", "open"]
