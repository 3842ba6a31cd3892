"""Colours, sizes and icons, light and dark, for the picture and for Qt's widgets."""

from dataclasses import dataclass, fields
from string import Template

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QGuiApplication,
    QIcon,
    QPainter,
    QPalette,
    QPixmap,
    qGray,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from svmplayground.assets import resource


@dataclass(frozen=True)
class Theme:
    name: str
    paper: str  # behind a picture or a field
    panel: str
    ink: str
    muted: str
    rule: str
    accent: str
    wash: str  # a tint of the accent
    warning: str
    success: str
    classes: tuple[str, ...]
    scale: float = 1.0  # of text, lines and markers; larger when presenting
    least_text: int = 0  # pixels: when presenting, small print is not smaller than this
    is_print: bool = False  # black, white and greys

    def __hash__(self) -> int:
        return hash((self.name, self.scale, self.least_text))  # it is part of the key of every marker drawn

    def class_colour(self, slot: int) -> QColor:
        """Slot −1 is “the rest”."""
        return QColor(self.muted if slot < 0 else self.classes[slot % len(self.classes)])

    def shown(self, colour: str | QColor) -> QColor:
        """A colour from elsewhere. In print it is a grey."""
        own = QColor(colour)
        grey = qGray(own.rgb())
        return QColor(grey, grey, grey, own.alpha()) if self.is_print else own

    def text_size(self, relative_size: float = 1.0) -> int:
        return max(round(13 * self.scale * relative_size), self.least_text)

    def font(self, relative_size: float = 1.0, bold: bool = False) -> QFont:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
        font.setPixelSize(self.text_size(relative_size))
        font.setBold(bold)
        if self.is_print:  # or letters get coloured fringes
            font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        return font


def tinted(colour: str | QColor, alpha: float) -> QColor:
    tint = QColor(colour)
    tint.setAlphaF(alpha)
    return tint


# The first seven class colours are Okabe and Ito's, which stay apart under colour blindness.
LIGHT = Theme(
    "light", "#ffffff", "#f4f5f7", "#1b1f27", "#5f6774", "#d3d7de", "#2563c9", "#dde8fa", "#c2261d", "#146c37",
    ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#c4b500", "#6f4db3", "#8c613c", "#6b7280"),
)  # fmt: skip
DARK = Theme(
    "dark", "#14171c", "#1f232a", "#eceff4", "#9ca5b3", "#3a404b", "#6ea8ff", "#283a58", "#ff7b72", "#6fdd94",
    ("#3d9be0", "#f0a91e", "#1fc497", "#e08fbd", "#f2762a", "#9ad8fb", "#f0e442", "#a58bf0", "#c49a6c", "#a0a8b5"),
)  # fmt: skip
PRINT = Theme(
    "print", "#ffffff", "#ffffff", "#000000", "#484848", "#a8a8a8", "#303030", "#e4e4e4", "#000000", "#000000",
    ("#202020", "#c0c0c0", "#787878"), is_print=True,
)  # fmt: skip


def theme_for(choice: str) -> Theme:
    """light, dark or system."""
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if choice == "dark" or (choice != "light" and system_is_dark) else LIGHT


def apply_theme(theme: Theme) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    sheet = _style_sheet(theme)
    if sheet == application.styleSheet():
        return
    if not application.styleSheet():
        application.setStyle("Fusion")
    application.setPalette(_palette(theme))
    application.setStyleSheet(sheet)


def dress(root: QWidget, theme: Theme) -> None:
    """These widgets alone, whatever the application wears."""
    root.setPalette(_palette(theme))
    root.setStyleSheet(f"QWidget {{ color: {theme.ink}; }}\n{_style_sheet(theme)}")


def _style_sheet(theme: Theme) -> str:
    values = {field.name: getattr(theme, field.name) for field in fields(theme)}
    sizes = {"text": theme.text_size(), "small": theme.text_size(12 / 13), "large": theme.text_size(16 / 13)}
    return Template(resource("style.qss").read_text(encoding="utf-8")).substitute(values | sizes)


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.panel), QColor(theme.panel))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (theme.paper, (role.Base, role.ToolTipBase, role.HighlightedText)),
        (theme.panel, (role.AlternateBase,)),
        (theme.ink, texts),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, tinted(theme.muted, 0.65))
    return palette


def icon(name: str, colour: str = "#000000") -> QIcon:
    drawing = resource("icons", f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    renderer, result = QSvgRenderer(QByteArray(drawing)), QIcon()
    for side in (20, 30, 40, 64, 128) if name == "app" else (20, 40, 60):
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter, QRectF(pixmap.rect()))
        result.addPixmap(pixmap)
    return result


CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
