"""Installs, uses, upgrades and removes the .deb in a bare Debian 12 that has no Python. Build it first; run as root."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import trial
from common import BUILD, CONTENTS, DIST, PROJECT_TYPE, ROOT, VERSION, emptied, need, output, run, virtual_screen
from trial import expect

BASE = BUILD / "debian-base"
TRIAL = BUILD / "trial-deb"
SYSTEM = TRIAL / "system"
WORK = TRIAL / "work"  # at the same path inside the system and outside
_PLAIN = ["env", "-i", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", "LANG=C.UTF-8"]


def make_system() -> None:
    if not (BASE / "etc" / "debian_version").exists():
        need(debootstrap="debootstrap")
        run("debootstrap", "--variant=minbase", "bookworm", BASE)
    emptied(TRIAL)
    run("cp", "-a", BASE, SYSTEM)
    for name in ("resolv.conf", "hosts"):
        shutil.copy(Path("/etc", name), SYSTEM / "etc")
    WORK.mkdir()
    WORK.chmod(0o777)
    downloads = BUILD / "debian-downloads"
    (downloads / "partial").mkdir(parents=True, exist_ok=True)
    mount(WORK, WORK, "--bind")
    mount(downloads, "/var/cache/apt/archives", "--bind")
    mount("proc", "/proc", "-t", "proc")
    mount("tmpfs", "/dev/shm", "-t", "tmpfs")
    mount("devpts", "/dev/pts", "-t", "devpts")
    mount(DIST, "/media/download", "--bind", "-o", "ro")
    run("chroot", SYSTEM, *_PLAIN, "useradd", "--create-home", "ada")
    apt("update")


def mount(source: object, place: object, *options: str) -> None:
    target = SYSTEM / str(place).lstrip("/")
    target.mkdir(parents=True, exist_ok=True)
    run("mount", *options, source, target)


def apt(*arguments: object) -> None:
    quietly = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "--yes", "--no-install-recommends"]
    output("chroot", SYSTEM, *_PLAIN, *quietly, *arguments)


def as_user(*command: object) -> list[object]:
    desktop = ["HOME=/home/ada", f"DISPLAY={os.environ['DISPLAY']}"]
    return ["chroot", "--userspec=ada:ada", SYSTEM, *_PLAIN, *desktop, *command]


def succeeds(*command: object) -> bool:
    return subprocess.call([str(word) for word in as_user(*command)]) == 0


def main() -> None:
    options = trial.options(__doc__)
    make_system()
    package = f"/media/download/{next(DIST.glob(f'cutline_{VERSION}_*.deb')).name}"
    archive = next(DIST.glob(f"cutline-{VERSION}-linux-*.tar.xz"))
    table, project = WORK / f"{trial.AWKWARD_NAME}.csv", "/home/ada/étude.cutline"
    trial.write_predictions(table)

    apt("install", package)
    expect(not list(SYSTEM.glob("usr/bin/python*")), "apt installs it, and no Python")
    expect(succeeds("cutline", "--self-check"), "an ordinary user's self-check passes, with only its dependencies")
    expect("Accuracy" in output(*as_user("cutline", "evaluate", table, "--save", project)), "it saves a project")
    output(*as_user("env", "-u", "DISPLAY", "cutline", "evaluate", table, "--report", WORK / "report.pdf"))
    expect(trial.has_text(WORK / "report.pdf"), "it writes a PDF report with no screen")
    # What the further check writes is root's, so open it to the user before each call.
    opened = ["sh", "-c", f'chmod -R a+rwX "{WORK}"; exec "$@"', "sh"]
    trial.also(options.also, [*opened, *as_user("cutline")], {"TMPDIR": str(WORK)})
    if options.time:
        settings = {"CUTLINE_HOME": str(TRIAL / "settings")}
        trial.time_first_window([DIST / "cutline" / "cutline"], [sys.executable, ROOT / "main.py"], settings)

    apt("install", "desktop-file-utils", "libglib2.0-bin", "shared-mime-info")
    entry = "/usr/share/applications/cutline.desktop"
    expect(succeeds("desktop-file-validate", entry), "the menu entry is valid")
    expect(PROJECT_TYPE in output(*as_user("gio", "info", project)), "the desktop knows a project's type")
    with trial.running(*as_user("gio", "launch", entry)):
        expect(trial.windows(1), "the menu entry opens the window")
        trial.screenshot("deb-menu")
        with trial.running(*as_user("gio", "open", project)):
            expect(trial.windows(2), "a double click on a project opens a second copy")
            trial.screenshot("deb-project")
            trial.close_windows(2)

    apt("install", "--allow-downgrades", older_package())
    apt("install", package)
    expect(not (SYSTEM / "opt/cutline" / CONTENTS / "old.so").exists(), "an upgrade leaves no file of the old version")
    expect("Accuracy" in output(*as_user("cutline", "evaluate", project)), "the upgraded program reads the project")

    run("tar", "-xf", archive, "-C", emptied(SYSTEM / "media" / trial.AWKWARD_NAME))
    apt("purge", "cutline")
    left = [path for top in ("opt", "usr") for path in (SYSTEM / top).rglob("*cutline*")]
    expect(not left and succeeds("test", "-s", project), "removing it leaves only the user's work")
    portable = f"/media/{trial.AWKWARD_NAME}/cutline/cutline"
    passed = succeeds("HOME=/media", portable, "--self-check")
    expect(passed, "the archive passes its self-check where neither its folder nor the home folder can be written")


def older_package() -> Path:
    root = emptied(WORK / "older")
    (root / "opt/cutline" / CONTENTS).mkdir(parents=True)
    (root / "opt/cutline" / CONTENTS / "old.so").touch()
    fields = "Package: cutline\nVersion: 0.0.1\nArchitecture: all\nMaintainer: none\nDescription: an older version\n"
    (emptied(root / "DEBIAN") / "control").write_text(fields)
    output("dpkg-deb", "--build", root)
    return root.with_suffix(".deb")


if __name__ == "__main__":
    if not os.environ.get("CUTLINE_OWN_MOUNTS"):
        # Mounts made in a namespace of our own vanish with us, so that deleting build/ later is safe.
        os.environ["CUTLINE_OWN_MOUNTS"] = "1"
        os.execvp("unshare", ["unshare", "--mount", sys.executable, *sys.argv])
    with virtual_screen(), trial.window_manager():
        main()
