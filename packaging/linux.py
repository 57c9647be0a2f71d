"""The Linux folder, and the .deb and portable archive made from it."""

import os
import platform
import re
import shutil
import sys
from pathlib import Path

import icons
from common import (
    BUILD,
    CONTENTS,
    DIST,
    HERE,
    ICON_SOURCE,
    LARGEST_INSTALLER,
    PROJECT_TYPE,
    PUBLISHER,
    ROOT,
    SUMMARY,
    TABLES,
    VERSION,
    add_licences,
    announce,
    emptied,
    freezing,
    need,
    output,
    run,
    self_check_environment,
    start,
    virtual_screen,
)

FOLDER = DIST / "cutline"
_XZ_LEVEL = 2  # the default, 6, takes several times as long to save a tenth

# What the folder may leave to the desktop, and the package that has it.
_DESKTOP = {
    r"ld-linux.*|lib(c|m|dl|rt|util|pthread|resolv)\.so\.\d": "libc6",
    r"libEGL\.so\.1": "libegl1",
    r"libGL\.so\.1": "libgl1",
    r"libX11-xcb\.so\.1": "libx11-xcb1",
    r"libX11\.so\.6": "libx11-6",
    r"libdbus-1\.so\.3": "libdbus-1-3",
    r"libfontconfig\.so\.1": "libfontconfig1",
    r"libfreetype\.so\.6": "libfreetype6",
    r"libg(lib|thread)-2\.0\.so\.0": "libglib2.0-0",
    r"libgcc_s\.so\.1": "libgcc-s1",
    r"libstdc\+\+\.so\.6": "libstdc++6",
    r"libwayland-client\.so\.0": "libwayland-client0",
    r"libwayland-cursor\.so\.0": "libwayland-cursor0",
    r"libxcb\.so\.1": "libxcb1",
    r"libz\.so\.1": "zlib1g",
    r"libzstd\.so\.1": "libzstd1",
}
_NOT_LIBRARIES = ["xkb-data", "fonts-dejavu-core | fonts-noto-core | fonts-liberation"]


def build() -> None:
    need(xz="xz-utils", **{"dpkg-deb": "dpkg"})
    build_folder()
    announce(_deb(), LARGEST_INSTALLER)
    announce(_archive())


def build_folder() -> None:
    need(objdump="binutils")
    shared = f"libpython3.{sys.version_info.minor}"
    if sys.base_prefix == "/usr" and not start.loads(f"{shared}.so.1.0"):  # Debian's Python comes without it
        start.apt_install([shared])
    os.umask(0o022)
    run(sys.executable, *freezing(BUILD / "linux", DIST))
    # A Python built from source carries 30 MB of debugging symbols. Wheels are left alone: stripping breaks some.
    inside = FOLDER / CONTENTS
    if unstripped := [*inside.glob("libpython*"), *inside.glob("python3*/lib-dynload/*.so")]:
        run("strip", "--strip-debug", *unstripped)
    add_licences(FOLDER)
    print("Needs from the desktop:", _depends(), flush=True)
    with virtual_screen():
        run(FOLDER / "cutline", "--self-check", env=self_check_environment("linux") | {"QT_QPA_PLATFORM": "xcb"})


def _depends() -> str:
    libraries = [file for file in FOLDER.rglob("*.so*") if file.is_file()]
    headers = output("objdump", "-p", FOLDER / "cutline", *libraries)
    return ", ".join(dependencies(headers, {file.name for file in libraries}))


def dependencies(headers: str, carried: set[str]) -> list[str]:
    """The packages that a bundle needs, given objdump's account of its binaries and their names."""
    packages = set()
    for library in sorted(set(re.findall(r"NEEDED\s+(\S+)", headers)) - carried):
        package = next((package for pattern, package in _DESKTOP.items() if re.fullmatch(pattern, library)), None)
        packages.add(package or sys.exit(f"{library} is neither in the bundle nor known to be on every desktop."))
    glibc = max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers)))
    return [f"libc6 (>= 2.{glibc})", *sorted(packages - {"libc6"}), *_NOT_LIBRARIES]


def _deb() -> Path:
    architecture = output("dpkg", "--print-architecture").strip()
    root = emptied(BUILD / "deb")
    shutil.copytree(FOLDER, root / "opt" / "cutline", symlinks=True)
    (root / "usr" / "bin").mkdir(parents=True)
    (root / "usr" / "bin" / "cutline").symlink_to("/opt/cutline/cutline")
    fields = {
        "version": VERSION,
        "summary": SUMMARY,
        "publisher": PUBLISHER,
        "architecture": architecture,
        "depends": _depends(),
        "kilobytes": output("du", "-sk", root).split()[0],
        "project_type": PROJECT_TYPE,
        "table_types": ";".join(TABLES.values()),
    }

    def filled(name: str) -> bytes:
        return (HERE / "debian" / name).read_text(encoding="utf-8").format(**fields).encode()

    # No scripts are needed: the desktop's own packages watch these folders.
    files = {
        "DEBIAN/control": filled("control"),
        "usr/share/applications/cutline.desktop": filled("cutline.desktop"),
        "usr/share/mime/packages/cutline.xml": filled("cutline.xml"),
        "usr/share/doc/cutline/copyright": (ROOT / "LICENSE").read_bytes(),
        "usr/share/icons/hicolor/scalable/apps/cutline.svg": ICON_SOURCE.read_bytes(),
        **{f"usr/share/icons/hicolor/{size}x{size}/apps/cutline.png": icons.png(size) for size in icons.SIZES},
    }
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    package = DIST / f"cutline_{VERSION}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", f"-z{_XZ_LEVEL}", "--build", root, package)
    return package


def _archive() -> Path:
    archive = DIST / f"cutline-{VERSION}-linux-{platform.machine()}.tar.xz"
    owner = ["--owner=0", "--group=0", "--numeric-owner", "--sort=name"]
    run("tar", *owner, "-cJf", archive, "-C", DIST, FOLDER.name, env={"XZ_OPT": f"-{_XZ_LEVEL} -T0"})
    return archive
