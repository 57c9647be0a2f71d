"""Copies or saves one figure, with the words, parts and size that the user chooses."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QPixmap, QResizeEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QSizePolicy, QSpinBox, QWidget

from cutline.charts.matrix import MatrixFigure
from cutline.drawing.export import image_of, pdf_of, png_of, tiff_of
from cutline.drawing.svg import svg_of
from cutline.report.document import Picture
from cutline.report.figures import sized
from cutline.report.style import DOTS_PER_INCH, TEXT_WIDTH
from cutline.study.figure_styles import Content, FigureStyle, FigureStyles, styled
from cutline.study.study import Study
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.ui.reporting.figure_form import FigureForm
from cutline.ui.reporting.targets import write_target
from cutline.ui.state.settings import settings
from cutline.ui.state.store import Store
from cutline.ui.widgets.areas import holder, scrolling
from cutline.ui.widgets.banner import Banner
from cutline.ui.widgets.basics import DropDown, button, column, label, named, row
from cutline.ui.widgets.clipboard import confirm
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.file_dialogs import ask_export

Size = tuple[int, int, int]  # width and height in millimetres, and text in points
_DOTS_PER_MM = DOTS_PER_INCH / 25.4
_DOTS_PER_POINT = DOTS_PER_INCH / 72
_TALLEST = 300  # millimetres
_USES = {"Document": (130, 10), "Journal, one column": (85, 8), "Journal, two columns": (170, 9), "Slide": (200, 14)}
_KINDS = {".png": "PNG", ".tif": "TIFF", ".pdf": "PDF", ".svg": "SVG"}
_VECTORS = {".pdf": pdf_of, ".svg": svg_of}
_RESOLUTIONS = (150, 300, 600, 1200)
_MOST_PIXELS = 100_000_000
_KIND = "picture_kind"


def usual_size(content: Content, use: str = "Document") -> Size:
    width, points = _USES[use]
    return width, min(round(_natural_height(content, width, points)), _TALLEST), points


def copy_at_once(owner: QWidget, content: Content) -> None:
    """As it was last saved, or else at the size that suits a document."""
    _copy(content, _kept_style(_store_of(owner), content))
    confirm(owner, "Copied as a picture")


@guarded
class PictureDialog(QDialog):
    def __init__(self, owner: QWidget, content: Content) -> None:
        super().__init__(owner.window())
        named(self, "pictureDialog", "Save picture").setWindowTitle("Save picture")
        self._content, self._store = content, _store_of(owner)
        self._name = content.title or owner.accessibleName() or "Figure"
        style = _kept_style(self._store, content)
        self._dpi = style.dpi
        self._redraw = QTimer(self, singleShot=True, interval=40)
        self._redraw.timeout.connect(self._show)
        self.form = FigureForm(content, style)
        self.form.changed.connect(self._redraw.start)
        self.uses = named(DropDown("", self._use_for), "pictureSize", "Made for")
        self.across = self._number("pictureWidth", "Width", 50, 340, " mm")
        self.down = self._number("pictureHeight", "Height", 30, _TALLEST, " mm")
        self.letters = self._number("pictureText", "Text", 6, 24, " pt")
        self.kinds = named(DropDown("", self._use_kind), "pictureKind", "Kind of file")
        self.resolutions = named(DropDown("", self._use_dpi), "pictureResolution", "Resolution")
        self.resolutions.offer([(f"{dpi} dpi", dpi) for dpi in _RESOLUTIONS], self._dpi)
        self._preview, self._pixels, self.banner = label(), label(kind="muted"), Banner()
        self._lay_out()
        self.finished.connect(self.deleteLater)
        self._set_size(style.size or usual_size(content))
        last_kind = str(settings().value(_KIND, ""))
        self._use_kind(last_kind if last_kind in _KINDS else ".png")

    def chosen(self) -> FigureStyle:
        size = self._size()
        return replace(self.form.chosen(), size=None if size == usual_size(self._content) else size, dpi=self._dpi)

    def picture(self) -> Picture:
        return _picture(self._content, self.chosen())

    def save(self, target: Path) -> None:
        picture, suffix = self.picture(), target.suffix.lower()
        write = partial(write_target, self, target, on_done=self._finish, on_problem=self.banner.show_problem)
        encode = png_of if suffix == ".png" else tiff_of
        if suffix in _VECTORS:
            write(partial(bytes, _VECTORS[suffix](picture)))
        elif _pixel_count(picture, self._dpi) > _MOST_PIXELS:
            self.banner.show_problem(
                Problem("The picture would be too large.", "Lower its resolution, or save a PDF or SVG.")
            )
        elif isinstance(picture.content, MatrixFigure):  # it needs no widget, and can have a thousand tiles
            scale = self._dpi / DOTS_PER_INCH
            write(lambda: encode(image_of(picture, scale)))
        else:
            write(partial(encode, image_of(picture, self._dpi / DOTS_PER_INCH)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw.start()

    def _lay_out(self) -> None:
        sizes = QFormLayout()
        sizes.addRow("Made for", self.uses)
        sizes.addRow("Size", row((self.across, 1), label("×"), (self.down, 1)))
        sizes.addRow("Text", self.letters)
        content = holder(column(label("Size", "heading"), sizes, 6, self.form, None, margin=(0, 0, 8, 0), spacing=4))
        side = named(scrolling(content), "pictureChoices", "What the picture has")
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side.setFixedWidth(max(content.minimumSizeHint().width() + 20, 19 * self.fontMetrics().height()))
        self._preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        save = named(button("Save…", self._ask, "primary"), "savePicture", "Save the picture")
        actions = (button("Cancel", self.reject), button("Copy", self._copy), save)
        foot = row(self.kinds, self.resolutions, self._pixels, None, *actions)
        self.setLayout(column((row(side, (self._preview, 1), spacing=12), 1), self.banner, foot, margin=14, spacing=10))
        save.setDefault(True)
        self.resize(QSize(980, 620).boundedTo(self.screen().availableSize() - QSize(40, 60)))

    def _number(self, name: str, accessible: str, least: int, most: int, unit: str) -> QSpinBox:
        box = named(QSpinBox(minimum=least, maximum=most, suffix=unit), name, accessible)
        box.valueChanged.connect(self._resized)
        return box

    def _size(self) -> Size:
        return self.across.value(), self.down.value(), self.letters.value()

    def _set_size(self, size: Size) -> None:
        for box, value in zip((self.across, self.down, self.letters), size, strict=True):
            box.setValue(value)

    def _use_for(self, use: str) -> None:
        if use in _USES:
            self._set_size(usual_size(self._content, use))

    def _resized(self) -> None:
        current = next((use for use in _USES if usual_size(self._content, use) == self._size()), "")
        self.uses.offer([*((use, use) for use in _USES), ("Your own size", "")], current)
        self._redraw.start()

    def _use_kind(self, suffix: str) -> None:
        self._suffix = suffix
        settings().setValue(_KIND, suffix)
        self.kinds.offer([(name, each) for each, name in _KINDS.items()], suffix)
        self.resolutions.setVisible(suffix not in _VECTORS)
        self._redraw.start()

    def _use_dpi(self, dpi: int) -> None:
        self._dpi = dpi
        self._redraw.start()

    def _show(self) -> None:
        picture, ratio, room = self.picture(), self.devicePixelRatioF(), self._preview.size()
        image = image_of(picture, ratio * max(0.1, min(room.width() / picture.width, room.height() / picture.height)))
        image.setDevicePixelRatio(ratio)
        self._preview.setPixmap(QPixmap.fromImage(image))
        pixels = (formats.count(side * self._dpi / DOTS_PER_INCH) for side in (picture.width, picture.height))
        self._pixels.setText("Sharp at any size" if self._suffix in _VECTORS else f"{' × '.join(pixels)} pixels")

    def _ask(self) -> None:
        if target := ask_export(self, "Save picture", self._name, {self._suffix: _KINDS[self._suffix], **_KINDS}):
            self.save(target)

    def _copy(self) -> None:
        _copy(self._content, self.chosen())
        self._finish()

    def _finish(self) -> None:
        store, style = self._store, self.chosen()
        if store is not None and style != _kept_style(store, self._content):
            store.edit("Figure choices", _with_style, style)
        self.accept()


def _store_of(widget: QWidget | None) -> Store | None:
    """The nearest, since a lesson has a store of its own."""
    while widget is not None:
        if isinstance(store := getattr(widget, "store", None), Store):
            return store
        widget = widget.parentWidget()
    return None


def _styles(study: Study | None) -> FigureStyles:
    kept = study.setting(FigureStyles) if study else None
    return kept or FigureStyles()


def _kept_style(store: Store | None, content: Content) -> FigureStyle:
    return _styles(store.study if store else None).of(content)


def _with_style(study: Study, style: FigureStyle) -> Study:
    return study.with_setting(_styles(study).with_style(style))


def _natural_height(content: Content, width: float, points: float) -> float:
    """In millimetres, as is `width`."""
    if isinstance(content, MatrixFigure):
        if content.size == 2:
            return 0.62 * width
        return 0.8 * width if content.size <= 10 else width
    on_a_page = sized(content, "")
    if on_a_page.width < TEXT_WIDTH:
        return min(0.92 * width, 130)
    return max(0.45 * width, (on_a_page.height + 20) * points * _DOTS_PER_POINT / on_a_page.text / _DOTS_PER_MM)


def _picture(content: Content, style: FigureStyle) -> Picture:
    width, height, points = style.size or usual_size(content)
    dots = round(width * _DOTS_PER_MM), round(height * _DOTS_PER_MM), round(points * _DOTS_PER_POINT)
    return Picture(styled(content, style), *dots)


def _pixel_count(picture: Picture, dpi: int) -> float:
    return picture.width * picture.height * (dpi / DOTS_PER_INCH) ** 2


def _copy(content: Content, style: FigureStyle) -> None:
    """A clipboard is no place for a journal's resolution."""
    dpi = min(style.dpi, FigureStyle.dpi)
    QGuiApplication.clipboard().setImage(image_of(_picture(content, style), dpi / DOTS_PER_INCH))
