"""The `caravan` command that pip installs. It hands its process over to the program itself."""

import os
import sys

from caravan.command import PACKAGED, environment


def main() -> None:
    os.execve(PACKAGED, ["caravan", *sys.argv[1:]], environment())


if __name__ == "__main__":
    main()
