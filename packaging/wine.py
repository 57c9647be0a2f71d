"""A Windows Python on Linux: conda-forge's build of it, in a Wine prefix under build/wine that is made once."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from common import BUILD, emptied, need, output, run, start, virtual_screen

HOME = BUILD / "wine"
PREFIX = HOME / "prefix"
PYTHON = HOME / "python" / "python.exe"
PYTHON_VERSION = "3.12"
ICU_VERSION = "78"

_SITE = PYTHON.parent / "Lib" / "site-packages"
_SYSTEM = PREFIX / "drive_c" / "windows" / "system32"
# Without its debugger, Wine lets a crashed program end instead of waiting for ever.
_SWITCHED_OFF = "mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
ENVIRONMENT = {
    "WINEPREFIX": str(PREFIX),
    "WINEARCH": "win64",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": f"{_SWITCHED_OFF};ucrtbase=n,b",
    "LC_ALL": "C.UTF-8",
}
PYTHON_LIBRARIES = {"WINEPATH": f"Z:{PYTHON.parent};Z:{PYTHON.parent}/Library/bin"}


def path(file: Path) -> str:
    return "Z:" + str(file).replace("/", "\\")


def call(*command: object, env: dict[str, str] | None = None) -> int:
    """Runs a Windows program through pipes, because Python under Wine cannot start with files as its streams."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PYINSTALLER"))}
    with subprocess.Popen(
        ["timeout", "--kill-after=5", "3600", "wine", *map(str, command)],
        env=inherited | ENVIRONMENT | (env or {}),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdin and process.stdout
        process.stdin.close()
        for line in process.stdout:
            if not re.search(rb"wine32|multiarch", line):  # Debian's advice on 32-bit programs, of which we run none
                print(line.decode(errors="replace").rstrip(), flush=True)
    return process.returncode


def check_call(*command: object, env: dict[str, str] | None = None) -> None:
    if status := call(*command, env=env):
        sys.exit(f"{command[0]} failed under Wine with status {status}.")


def python(*arguments: object) -> None:
    check_call(PYTHON, *arguments, env=PYTHON_LIBRARIES)


@contextmanager
def session() -> Iterator[None]:
    """A prefix that is ready and has a screen of its own, with nothing left running afterwards."""
    need(wine="wine", wineserver="wine64", objdump="binutils", **{"fc-list": "fontconfig"})
    _install_python()
    _install_requirements()
    with virtual_screen():
        try:
            _make_prefix()
            yield
        finally:
            subprocess.call(["wineserver", "--kill"], env=os.environ | ENVIRONMENT)


def _fetch(folder: Path, *packages: str) -> None:
    if (folder / "conda-meta" / "history").exists():
        return
    if not shutil.which("micromamba"):
        sys.exit("This build needs micromamba, to fetch conda-forge's Python for Windows.")
    run("micromamba", "create", "-y", "-q", "-p", folder, "--platform", "win-64", "-c", "conda-forge", *packages)


def _install_python() -> None:
    _fetch(PYTHON.parent, f"python={PYTHON_VERSION}")
    _fetch(HOME / "icu", "--no-deps", f"icu={ICU_VERSION}")
    for stray in ("lib", "bin"):  # micromamba lays these out for Linux, and Windows takes lib for Lib
        shutil.rmtree(PYTHON.parent / stray, ignore_errors=True)
    # This module aborts Wine 8, and `platform` manages without it.
    (PYTHON.parent / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)


def _install_requirements() -> None:
    stamp, wanted = _SITE / "ready", start.fingerprint("build")
    if stamp.exists() and stamp.read_text() == wanted:
        return
    # pip would judge the requirements' markers by this machine; uv can judge them by another.
    target = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION]
    install = ["pip", "install", "--quiet", "--system-certs", "--only-binary", ":all:", "--target", emptied(_SITE)]
    run(sys.executable, "-m", "uv", *install, *target, "--constraint", start.LOCK, *start.requirements("build"))
    stamp.write_text(wanted)


def _make_prefix() -> None:
    """Gives the prefix, never the bundle, what Windows 10 has and Wine 8 lacks: three libraries and a font."""
    stamp = PREFIX / "ready"
    if stamp.exists():
        return
    check_call("wineboot", "--init", env={"WINEDLLOVERRIDES": _SWITCHED_OFF})
    check_call("winecfg", "-v", "win10", env={"WINEDLLOVERRIDES": _SWITCHED_OFF})
    run("wineserver", "--wait", env=ENVIRONMENT)
    icu = [HOME / "icu" / "Library" / "bin" / f"icu{part}{ICU_VERSION}.dll" for part in ("uc", "dt")]
    for library in [PYTHON.parent / "ucrtbase.dll", *icu]:
        (_SYSTEM / library.name).unlink(missing_ok=True)
        shutil.copy(library, _SYSTEM)
    # Qt asks for ucnv_open where conda-forge's ICU has ucnv_open_78.
    wanted = set(re.findall(r"\bucnv_\w+", output("objdump", "-p", _SITE / "PySide6" / "Qt6Core.dll"), re.IGNORECASE))
    _forward("icuuc.dll", {name: f"icuuc{ICU_VERSION}.{name}_{ICU_VERSION}" for name in sorted(wanted)})
    # Libraries written in Rust get their random numbers here. Wine has the older function of the same shape.
    _forward("bcryptprimitives.dll", {"ProcessPrng": "advapi32.SystemFunction036"})
    for font in output("fc-list", "--format=%{file}\n", "DejaVu Sans:width=100").splitlines():
        shutil.copy(font, _SYSTEM.parent / "Fonts")
    stamp.touch()


def _forward(library: str, functions: dict[str, str]) -> None:
    """Links a library that does nothing but pass its calls on to another."""
    definition = HOME / f"{library}.def"
    exports = "".join(f"{name} = {target}\n" for name, target in functions.items())
    definition.write_text(f"LIBRARY {library}\nEXPORTS\n{exports}")
    run("ld", "-m", "i386pep", "--shared", "-e", "0", "-s", "-o", _SYSTEM / library, definition)
