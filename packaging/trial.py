"""What the trials of the installers share: they use an installed Cutline as a user would, on a virtual screen."""

import argparse
import os
import select
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from common import BUILD, ROOT, need, output, run

AWKWARD_NAME = "José 数据 copy"
_PATIENCE = 120


def options(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--also", type=shlex.split, help="a further check to run; {} becomes the installed command")
    parser.add_argument("--time", action="store_true", help="time the first window, frozen and from source")
    need(xdotool="xdotool", xev="x11-utils", pdftotext="poppler-utils", **{"import": "imagemagick"})
    return parser.parse_args()


def expect(holds: object, claim: str) -> None:
    print("ok    " if holds else "FAILED", claim, flush=True)
    if not holds:
        sys.exit(1)


def also(check: list[str] | None, command: list[object], env: dict[str, str]) -> None:
    if check:
        installed = shlex.join(map(str, command))
        status = subprocess.call([word.replace("{}", installed) for word in check], env=os.environ | env, cwd=ROOT)
        expect(status == 0, "the further check passes")


def write_predictions(file: Path) -> None:
    scores = [(case * 37 % 100 / 100, case % 3 == 0) for case in range(300)]
    rows = [f"{'yes' if sick else 'no'},{0.7 * score + 0.3 * sick:.3f}\n" for score, sick in scores]
    file.write_text("truth,score\n" + "".join(rows))


def has_text(report: Path) -> bool:
    return "Sensitivity" in output("pdftotext", report, "-")


@contextmanager
def running(*command: object, env: dict[str, str] | None = None) -> Iterator[subprocess.Popen[bytes]]:
    """A program in the background. Its streams are pipes, which Python needs under Wine."""
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([str(word) for word in command], env=os.environ | (env or {}), **streams) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def window_manager() -> Iterator[None]:
    need(openbox="openbox")
    with running("openbox"):
        yield


def windows(count: int, title: str = "Cutline") -> list[str]:
    """Waits until just so many windows with this in their title are showing."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        search = ["xdotool", "search", "--onlyvisible", "--name", title]
        found = subprocess.run(search, capture_output=True, text=True).stdout.split()
        if len(found) == count:
            return found
        if time.monotonic() > deadline:
            sys.exit(f"{len(found)} windows called {title} are showing, and should be {count}.")
        time.sleep(0.3)


def screenshot(name: str) -> None:
    time.sleep(4)
    picture = BUILD / f"{name}.png"
    run("import", "-window", "root", picture)
    print("      ", "see", picture.relative_to(ROOT))


def close_windows(count: int, title: str = "Cutline") -> None:
    for left in range(count, 0, -1):
        output("xdotool", "windowactivate", "--sync", windows(left, title)[0])
        output("xdotool", "key", "alt+F4")
    windows(0, title)


def time_first_window(frozen: list[object], source: list[object], env: dict[str, str]) -> None:
    """Alternates the two, so that a change in the machine's load falls on both. The first round warms the cache."""
    env = env | {"PYTHONDONTWRITEBYTECODE": ""}  # or the source would be compiled at every start
    rounds = [[_seconds_to_window(command, env) for command in (frozen, source)] for _ in range(8)][1:]
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"       first window: frozen {ours:.2f} s, from source {theirs:.2f} s, ratio {ours / theirs:.2f}")


def _seconds_to_window(command: list[object], env: dict[str, str]) -> float:
    with running("stdbuf", "-oL", "xev", "-root", "-event", "substructure") as events:
        assert events.stdout
        time.sleep(0.5)
        began = time.perf_counter()
        with running(*command, env=env) as program:
            while b"MapNotify" not in os.read(events.stdout.fileno(), 65536):
                if not select.select([events.stdout], [], [], _PATIENCE)[0]:
                    sys.exit(f"{command[0]} showed no window.")
            seconds = time.perf_counter() - began
            time.sleep(1.5)  # a window that has only just appeared can miss a key
            close_windows(1)
            program.wait(_PATIENCE)
    return seconds
