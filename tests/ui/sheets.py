from svmplayground.ui.figures.studio import view_sheet


def view_svg(source, view, options=None, display=None, canvas=True, pause=lambda: None):
    with view_sheet(source, view, options or {}, display, canvas, pause) as sheet:
        return sheet.file_content(".svg").decode()
