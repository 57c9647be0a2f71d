"""Shows one page of the help. It loads nothing but the manual's own pictures."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QFrame, QTextBrowser, QTextEdit

from cutline.assets import manual
from cutline.lessons.glossary import plain
from cutline.ui.widgets.basics import named
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.theme import theme

_MARGIN = 18
_MOST_MARKED = 300


@guarded
class PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        named(self, "helpText", "Help text").setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        self.document().setDocumentMargin(_MARGIN)
        self._fitted_to = 0

    def show_markdown(self, text: str) -> None:
        dialect = QTextDocument.MarkdownFeature
        self.document().setMarkdown(text, dialect.MarkdownDialectGitHub | dialect.MarkdownNoHTML)
        self._tidy()

    def show_html(self, text: str) -> None:
        self.setHtml(text)
        self._tidy()

    def go_to_heading(self, anchor: str) -> None:
        """Anchors are written as on GitHub, such as two-cut-offs."""
        wanted = plain(anchor).replace(" ", "")
        for block in self._blocks():
            if block.blockFormat().headingLevel() and plain(block.text()).replace(" ", "") == wanted:
                self._scroll_to(block)
                return

    def mark(self, query: str, scroll: bool) -> None:
        """Highlights the phrase or else its words, and may scroll to the first."""
        found = list(self._matches(query.strip())) or [at for word in query.split() for at in self._matches(word)]
        marks = []
        for cursor in found[:_MOST_MARKED]:
            mark: Any = QTextEdit.ExtraSelection()
            mark.cursor = cursor
            mark.format.setBackground(theme().look.tint("warning", 0.3))
            marks.append(mark)
        self.setExtraSelections(marks)
        if scroll and found and self.cursorRect(found[0]).bottom() > self.viewport().height() * 0.8:
            self._scroll_to(found[0].block(), above=self.viewport().height() // 4)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        picture = _picture(QUrl(name))
        width = min(picture.width(), round(self._room() * self.devicePixelRatioF()))
        return picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._room() != self._fitted_to:
            self._fit_pictures()

    def _room(self) -> int:
        return max(self.width() - 2 * _MARGIN - self.verticalScrollBar().sizeHint().width() - 4, 50)

    def _tidy(self) -> None:
        """Qt's own Markdown is cramped, with bare tables and code that runs off the page."""
        look, line = theme().look, self.fontMetrics().height()
        editing = QTextCursor(self.document())
        editing.beginEditBlock()
        for block in self._blocks():
            cursor, shape = QTextCursor(block), block.blockFormat()
            if _is_code(block):
                shape.setBottomMargin(0 if _is_code(block.next()) else line * 0.6)
                shape.setNonBreakableLines(False)
                shape.setBackground(look.colour("window"))
            elif not cursor.currentTable():
                shape.setTopMargin(line * 0.9 if shape.headingLevel() > 1 else 0)
                shape.setBottomMargin(line * (0.25 if block.textList() else 0.6))
            cursor.setBlockFormat(shape)
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                rules = table.format()
                rules.setBorderCollapse(True)
                rules.setBorderBrush(look.colour("faint"))
                rules.setBorderStyle(rules.BorderStyle.BorderStyle_Solid)
                rules.setTopMargin(line * 0.5)
                rules.setCellPadding(line / 4)
                rules.setBottomMargin(line * 0.2)
                table.setFormat(rules)
        for cursor, style in self._runs():
            if style.fontFixedPitch():
                style.setFontPointSize(theme().font(0.95).pointSizeF())
                cursor.setCharFormat(style)
        editing.endEditBlock()
        self._fit_pictures()
        self.setExtraSelections([])
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(0)

    def _fit_pictures(self) -> None:
        self._fitted_to = self._room()
        for cursor, style in self._runs():
            if style.isImageFormat():
                image, kind = style.toImageFormat(), QTextDocument.ResourceType.ImageResource
                address = QUrl(image.name())
                self.document().addResource(kind, address, self.loadResource(kind.value, address))
                image.setWidth(min(_picture(address).width(), self._fitted_to))
                cursor.setCharFormat(image)

    def _blocks(self) -> Iterator[QTextBlock]:
        return map(self.document().findBlockByNumber, range(self.document().blockCount()))

    def _runs(self) -> list[tuple[QTextCursor, QTextCharFormat]]:
        """Each stretch of text that has one format, selected."""
        runs = []
        for block in self._blocks():
            for run in block.textFormats():
                cursor = QTextCursor(block)
                cursor.setPosition(block.position() + run.start)
                cursor.setPosition(block.position() + run.start + run.length, QTextCursor.MoveMode.KeepAnchor)
                runs.append((cursor, QTextCharFormat(run.format)))
        return runs

    def _matches(self, text: str) -> Iterator[QTextCursor]:
        cursor = QTextCursor(self.document())
        while len(text) > 1 and not (cursor := self.document().find(text, cursor)).isNull():
            yield cursor

    def _scroll_to(self, block: QTextBlock, above: int = 6) -> None:
        top = self.document().documentLayout().blockBoundingRect(block).top()
        self.verticalScrollBar().setValue(round(top) - above)


def _is_code(block: QTextBlock) -> bool:
    return block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeLanguage)


@lru_cache(maxsize=8)
def _picture(address: QUrl) -> QImage:
    """One blank pixel for anything outside the manual."""
    path = manual(address.path()).resolve()
    picture = QImage(str(path)) if address.isRelative() and path.is_relative_to(manual().resolve()) else QImage()
    if picture.isNull():
        picture = QImage(1, 1, QImage.Format.Format_ARGB32)
        picture.fill(Qt.GlobalColor.transparent)
    return picture
