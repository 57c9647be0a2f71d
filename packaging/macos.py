"""The macOS app and its disk image. This has never been run: see docs/building.md."""

import os
import platform
import sys

from common import BUILD, DIST, VERSION, announce, emptied, freezing, run, self_check_environment


def build() -> None:
    run(sys.executable, *freezing(BUILD / "macos", DIST / "macos"))
    app = DIST / "macos" / "Cutline.app"
    run(app / "Contents" / "MacOS" / "Cutline", "--self-check", env=self_check_environment("macos"))

    volume = emptied(BUILD / "dmg")
    run("ditto", app, volume / app.name)  # keeps the links and attributes that the signature covers
    (volume / "Applications").symlink_to("/Applications")
    image = DIST / f"Cutline-{VERSION}-macos-{platform.machine()}.dmg"
    run("hdiutil", "create", "-ov", "-volname", "Cutline", "-format", "ULMO", "-srcfolder", volume, image)
    if profile := os.environ.get("CUTLINE_NOTARY_PROFILE"):
        run("xcrun", "notarytool", "submit", image, "--keychain-profile", profile, "--wait")
        run("xcrun", "stapler", "staple", image)
    announce(image)
