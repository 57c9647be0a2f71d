"""Light or dark, text size and line weight, for every window at once."""

from dataclasses import replace
from functools import cache
from string import Template

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from cutline.assets import resource
from cutline.drawing.look import DARK, LIGHT, Look
from cutline.ui.state.settings import settings

SCHEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}
ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0)
_PRESENTED_TEXT, _PRESENTED_LINES = 1.35, 1.8
_LEAST_WIDTH, _LEAST_HEIGHT = 890, 500  # what the window needs with text of the normal size
Role = QPalette.ColorRole


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.scheme = str(settings().value("scheme", "system"))
        remembered = str(settings().value("zoom"))
        self.zoom = next((zoom for zoom in ZOOMS if str(zoom) == remembered), 1.0)
        self.is_presenting = False
        self.look: Look = LIGHT
        self._system_font = QApplication.font()
        QApplication.setStyle("Fusion")  # the only style that honours a palette on every platform
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply)
        self.apply()

    def set_scheme(self, scheme: str) -> None:
        self.scheme = scheme
        settings().setValue("scheme", scheme)
        self.apply()

    def step_zoom(self, steps: int) -> None:
        if steps < 0 or self.text_scale < _largest_scale():
            self.set_zoom(ZOOMS[min(max(ZOOMS.index(self.zoom) + steps, 0), len(ZOOMS) - 1)])

    def set_zoom(self, zoom: float) -> None:
        if zoom != self.zoom:
            self.zoom = zoom
            settings().setValue("zoom", str(zoom))
            self.apply()

    def set_presenting(self, is_presenting: bool) -> None:
        """Large text and thick lines, for a projector."""
        if is_presenting != self.is_presenting:
            self.is_presenting = is_presenting
            self.apply()

    @property
    def text_scale(self) -> float:
        return min(self.zoom * (_PRESENTED_TEXT if self.is_presenting else 1), _largest_scale())

    def apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        is_dark = system_is_dark if self.scheme == "system" else self.scheme == "dark"
        line_scale = _PRESENTED_LINES if self.is_presenting else 1.0
        pixels = QGuiApplication.primaryScreen().devicePixelRatio()  # or axes would be hairlines on a dense screen
        self.look = look = replace(DARK if is_dark else LIGHT, line_scale=line_scale, device_scale=pixels)
        font = QFont(self._system_font)
        font.setPointSizeF(size := max(font.pointSizeF(), 9.5) * self.text_scale)
        tints = {f"{role}_tint": look.tint(role, 0.13).name() for role in ("accent", "warning", "danger")}
        sizes = {"body": f"{size:.1f}pt", "large": f"{size * 1.25:.1f}pt", "huge": f"{size * 2.2:.1f}pt"}
        written = "".join(path.read_text("utf-8") for path in (resource("style.qss"), resource("lessons", "style.qss")))
        tick = resource("icons", f"tick-{'dark' if is_dark else 'light'}.svg")
        sheet = Template(written).substitute({**look.roles, **tints, **sizes, "tick": tick.as_posix()})
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        QApplication.setFont(font)
        application.setStyleSheet("")  # in replacing a sheet, Qt restyles each widget once for each of its ancestors
        QApplication.setPalette(_palette(look))
        application.setStyleSheet(sheet)
        QApplication.setFont(font)  # again: a first style sheet brings back Windows' own fonts for tables and menus
        self.changed.emit()

    def font(self, scale: float = 1.0, bold: bool = False) -> QFont:
        font = QApplication.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setBold(bold)
        return font


@cache
def theme() -> Theme:
    return Theme()


def _largest_scale() -> float:
    """Larger text would push the window off the screen."""
    size = max((screen.availableSize() for screen in QGuiApplication.screens()), key=QSize.width)
    return max(1.1, min(size.width() / _LEAST_WIDTH, size.height() / _LEAST_HEIGHT))


def _palette(look: Look) -> QPalette:
    palette = QPalette(look.tint("faint", 0.3), look.colour("window"))
    roles = {
        "paper": (Role.Base, Role.HighlightedText, Role.ToolTipBase),
        "window": (Role.AlternateBase,),
        "ink": (Role.Text, Role.WindowText, Role.ButtonText, Role.ToolTipText),
        "muted": (Role.PlaceholderText,),
        "accent": (Role.Highlight, Role.Link, Role.LinkVisited, Role.Accent),
        "faint": (Role.Mid,),
    }
    for name, uses in roles.items():
        for use in uses:
            palette.setColor(use, look.colour(name))
    for use in (Role.Text, Role.WindowText, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, use, look.tint("muted", 0.65))
    return palette
