from svmplayground.ui.figures.studio import view_sheet
from svmplayground.ui.views import VIEWS


def view_svg(source, view, options=None, display=None, canvas=True, pause=lambda: None):
    with view_sheet(source, view, options or {}, display, canvas, pause) as sheet:
        return sheet.file_content(".svg").decode()


# Each view as it opens, and those of its pages that are most unlike that.
PAGES = [
    *((key, {}) for key in VIEWS),
    *(("scores", {"chart": own}) for own in ("curves", "probabilities", "margins", "importance", "weights")),
    *(("inspect", {"page": own}) for own in ("qp", "lagrangian")),
    *(("tune", {"page": own}) for own in ("overfitting", "paths")),
]
