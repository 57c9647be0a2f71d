"""Builds Cutline for people who have no Python, into dist/. Every build runs the frozen program's self-check."""

import argparse
import sys

import icons
import linux
import macos
import windows

# What each makes, and the platforms that can build it.
TARGETS = {
    "folder": (linux.build_folder, ["linux"]),
    "linux": (linux.build, ["linux"]),
    "windows": (windows.build, ["win32", "linux"]),
    "macos": (macos.build, ["darwin"]),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python start.py build", description=__doc__)
    parser.add_argument("target", choices=TARGETS, help="folder is the Linux program alone, without its packages")
    target = parser.parse_args().target
    build, platforms = TARGETS[target]
    if sys.platform not in platforms:
        parser.error(f"{target} can be built only on {' or '.join(platforms)}")
    icons.write()
    build()


if __name__ == "__main__":
    main()
