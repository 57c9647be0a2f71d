"""The Windows setup program and portable zip: built on Windows, or on Linux with Wine's help."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import pe_audit
import wine
from common import (
    BUILD,
    CONTENTS,
    DIST,
    HERE,
    ICONS,
    LARGEST_INSTALLER,
    NOTICES,
    PUBLISHER,
    SUMMARY,
    TABLES,
    VERSION,
    add_licences,
    announce,
    freezing,
    need,
    run,
    self_check_environment,
)

FOLDER = DIST / "windows" / "Cutline"
SETUP = DIST / f"Cutline-{VERSION}-setup.exe"
_WORK = BUILD / "windows"
_NATIVE = sys.platform == "win32"
# A command that signs, in place, the file added as its last argument.
_SIGN = os.environ.get("CUTLINE_SIGN", "")


def build() -> None:
    if _NATIVE:  # NSIS does not put itself on the path
        os.environ["PATH"] += os.pathsep + os.path.expandvars(r"%ProgramFiles(x86)%\NSIS")
    need(makensis="nsis")
    check = [FOLDER / "cutline-cli.exe", "--self-check"]
    if _NATIVE:
        run(sys.executable, *freezing(_WORK, FOLDER.parent))
        _finish_folder()
        run(*check, env=self_check_environment("windows"))
    else:
        with wine.session():
            wine.python(*freezing(*map(wine.path, (_WORK, FOLDER.parent, HERE / "cutline.spec"))))
            _finish_folder()
            wine.check_call(*check, env=self_check_environment("windows"))
    make_setup()
    announce(SETUP, LARGEST_INSTALLER)
    portable = DIST / f"Cutline-{VERSION}-windows-portable"
    announce(Path(shutil.make_archive(str(portable), "zip", FOLDER.parent, FOLDER.name)))


def _finish_folder() -> None:
    add_licences(FOLDER)
    if faults := pe_audit.faults(FOLDER):
        sys.exit("\n".join(faults))
    if _SIGN:
        for program in FOLDER.glob("*.exe"):
            run(*(word.strip('"') for word in shlex.split(_SIGN, posix=False)), program)


def make_setup() -> None:
    # NSIS has no loops at compile time, so the script is handed the list as a macro.
    _WORK.mkdir(parents=True, exist_ok=True)
    tables = _WORK / "tables.nsh"
    calls = "".join(f'  !insertmacro ${{ACTION}} ".{extension}"\n' for extension in TABLES)
    tables.write_text(f"!macro ForEachTable ACTION\n{calls}!macroend\n")
    definitions = {
        # NSIS for Windows comes with only the 32-bit stub; 64-bit Wine runs only the other.
        "STUB": "x86-unicode" if _NATIVE else "amd64-unicode",
        "FOLDER": FOLDER,
        "SETUP": SETUP,
        "VERSION": VERSION,
        "PUBLISHER": PUBLISHER,
        "SUMMARY": SUMMARY,
        "CONTENTS": CONTENTS,
        "NOTICES": NOTICES,
        "ICON": ICONS / "cutline.ico",
        "PANEL": ICONS / "setup.bmp",
        "TABLES": tables,
    } | ({"SIGN": _SIGN} if _SIGN else {})
    run("makensis", "-V2", "-WX", *(f"-D{name}={value}" for name, value in definitions.items()), HERE / "cutline.nsi")
