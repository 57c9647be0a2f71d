"""Offers back the work that a copy of Cutline left unsaved when it ended without warning."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QDateTime, QTimer

from cutline.project.draft import Label
from cutline.study.study import Study
from cutline.text import formats
from cutline.ui.saving.autosave import Claim, drafts_folder
from cutline.ui.saving.saver import Saver
from cutline.ui.state.origin import Origin
from cutline.ui.widgets.banner import Banner
from cutline.ui.widgets.basics import named
from cutline.ui.widgets.task_banner import BannerTask


class _Offer(NamedTuple):
    claim: Claim
    label: Label
    time: float


class RecoveryBanner(Banner):
    def __init__(self, saver: Saver, messages: Banner) -> None:
        super().__init__()
        named(self, "recovery", "Unsaved work from an earlier run")
        self._saver, self._reading = saver, BannerTask(messages)
        self._offers: list[_Offer] = []
        QTimer.singleShot(0, self, self._look)

    def release(self) -> None:
        """Leaves whatever is still on offer for the next start."""
        while self._offers:
            self._offers.pop().claim.release()
        self.hide()

    def _look(self) -> None:
        folder = drafts_folder()
        for name in {path.name.partition(".")[0] for path in folder.glob("[!.]*")}:
            if claim := Claim.on(folder / name):
                if found := claim.draft.label():
                    self._offers.append(_Offer(claim, *found))
                else:
                    self._saver.autosave.remove(claim)
        self._offers.sort(key=lambda offer: -offer.time)
        self._offer_next()

    def _offer_next(self) -> None:
        if not self._offers:
            self.hide()
            return
        offer, count = self._offers[0], len(self._offers)
        when = QDateTime.fromSecsSinceEpoch(int(offer.time)).toString("d MMMM 'at' HH:mm")
        name = formats.quoted(offer.label.name)
        text = f"Cutline ended before your work on {name} was saved. A copy from {when} was kept."
        if count > 1:
            text += f" This is the latest of {count}."
        self.say(
            text,
            "warning",
            ("Restore", partial(self._restore, offer)),
            ("Delete the copy", partial(self._delete, offer)),
            ("Later", self.release),
        )

    def _restore(self, offer: _Offer) -> None:
        name, project, stamp = offer.label

        def restored() -> None:
            if self._withdraw(offer):
                self._saver.autosave.succeed(offer.claim)

        def read(study: Study) -> None:
            self._saver.open(study, Origin(None, Path(project) if project else None, stamp), restored)

        work = partial(offer.claim.draft.read, f"The copy of {name}")
        self._reading.start(f"Restoring {formats.quoted(name)}", work, read)

    def _delete(self, offer: _Offer) -> None:
        if self._withdraw(offer):
            self._saver.autosave.remove(offer.claim)

    def _withdraw(self, offer: _Offer) -> bool:
        was_offered = offer in self._offers
        self._offers = [other for other in self._offers if other is not offer]
        self._offer_next()
        return was_offered
