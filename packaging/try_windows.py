"""Installs, uses, upgrades and removes the Windows setup program under Wine. Build it first."""

import shutil
import subprocess
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import trial
import wine
from common import BUILD, CONTENTS, DIST, ROOT, VERSION, emptied
from trial import expect
from windows import FOLDER, SETUP

_CLASSES = r"HKCU\Software\Classes"
_ENTRY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Cutline"


def registry(key: str) -> str:
    with trial.running("wine", "reg", "query", key, "/s", env=wine.ENVIRONMENT) as query:
        listing = query.communicate()[0].decode(errors="replace")
    return "" if query.returncode else listing


def sizes(folder: Path) -> dict[Path, int]:
    return {file.relative_to(folder): file.stat().st_size for file in folder.rglob("*") if file.is_file()}


@contextmanager
def file_type_in_force() -> Iterator[None]:
    """Windows merges a user's file types into HKCR. Wine does not, so copy ours there for a while."""
    keys = (".cutline", "Cutline.Project")
    for key in keys:
        wine.check_call("reg", "copy", rf"{_CLASSES}\{key}", rf"HKCR\{key}", "/s", "/f")
    yield
    for key in keys:
        wine.check_call("reg", "delete", rf"HKCR\{key}", "/f")


def uninstall(home: Path) -> None:
    wine.call(home / "Uninstall.exe", "/S")
    # The uninstaller hands over to a copy of itself and returns at once.
    subprocess.call(["timeout", "120", "env", f"WINEPREFIX={wine.PREFIX}", "wineserver", "--wait"])


def main() -> None:
    options = trial.options(__doc__)
    profile = next(user for user in (wine.PREFIX / "drive_c" / "users").iterdir() if user.name != "Public")
    home = profile / "AppData/Local/Programs/Cutline"
    shortcut = profile / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Cutline.lnk"
    cli = home / "cutline-cli.exe"
    for left_over in (home, profile / "AppData/Local/Cutline"):
        shutil.rmtree(left_over, ignore_errors=True)
    work = emptied(BUILD / "trial-windows" / trial.AWKWARD_NAME)
    table, project = work / "prédictions.csv", work / "étude.cutline"
    trial.write_predictions(table)
    wine.check_call("reg", "add", rf"{_CLASSES}\.csv", "/ve", "/d", "Other.Program", "/f")

    expect(wine.call(SETUP, "/S") == 0, "setup runs silently")
    expect(sizes(FOLDER).items() < sizes(home).items(), "every file is installed")
    expect(VERSION in registry(_ENTRY), "it is listed among the installed apps")
    expect("Cutline.Table" in registry(rf"{_CLASSES}\.csv"), "it is offered for tables")
    report = work / "report.pdf"
    saved = wine.call(cli, "evaluate", wine.path(table), "--save", wine.path(project), "--report", wine.path(report))
    expect(saved == 0 and project.exists(), "the console twin evaluates a file and saves a project")
    expect(trial.has_text(report), "and writes a PDF report")
    trial.also(options.also, ["wine", cli], wine.ENVIRONMENT)
    if options.time:
        source = ["wine", wine.PYTHON, wine.path(ROOT / "main.py")]
        trial.time_first_window(["wine", home / "Cutline.exe"], source, wine.ENVIRONMENT | wine.PYTHON_LIBRARIES)

    with file_type_in_force(), trial.running("wine", "start", "/wait", "/unix", shortcut, env=wine.ENVIRONMENT):
        expect(trial.windows(1), "the Start menu's shortcut opens the window")
        trial.screenshot("windows-shortcut")
        with trial.running("wine", "start", "/wait", wine.path(project), env=wine.ENVIRONMENT):
            expect(trial.windows(2), "a double click on a project opens a second copy")
            trial.screenshot("windows-project")
            expect(wine.call(SETUP, "/S") == 2, "setup refuses while Cutline is running")
            trial.close_windows(2)
    time.sleep(3)

    stale, own = home / CONTENTS / "from-the-old-version.dll", home / "my study.cutline"
    stale.touch()
    shutil.copy(project, own)
    wine.check_call("reg", "add", _ENTRY, "/v", "DisplayVersion", "/d", "0.0.1", "/f")
    expect(wine.call(SETUP, "/S") == 0 and VERSION in registry(_ENTRY), "setup upgrades in place")
    expect(own.exists() and not stale.exists(), "the old version's files are gone, and the user's are not")
    expect(wine.call(home / "Cutline.exe", "--self-check") == 0, "the upgraded program passes its self-check")

    uninstall(home)
    expect(list(home.iterdir()) == [own] and not shortcut.exists(), "uninstalling leaves only the user's work")
    expect(not registry(_ENTRY) and "Cutline" not in registry(_CLASSES), "and nothing in the registry")
    expect("Other.Program" in registry(rf"{_CLASSES}\.csv"), "another program's file type is as it was")

    with zipfile.ZipFile(DIST / f"Cutline-{VERSION}-windows-portable.zip") as portable:
        portable.extractall(work)
    passed = wine.call(work / "Cutline" / cli.name, "--self-check") == 0
    expect(passed, f"the portable zip passes its self-check in a folder called {work.name}")


if __name__ == "__main__":
    with wine.session(), trial.window_manager():
        main()
