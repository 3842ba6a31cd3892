"""The views of the drawer. One is imported and built only when it is first opened."""

from typing import NamedTuple


class Listing(NamedTuple):
    group: str
    title: str
    shortcut: str
    view: str  # module.Class, under this package


DATA = "Data"  # its tab shows the data settings, which lead to its view
GROUPS = {
    DATA: "Samples, columns, scaling and class weights.",
    "Maths": "See why the maths gives this picture.",
    "Evaluate": "Find out how good the model really is, and tune it.",
}
VIEWS = {
    "columns": Listing(DATA, "Columns", "Ctrl+K", "columns.view.ColumnsView"),
    "line": Listing("Maths", "Draw your own line", "Ctrl+1", "line.view.LineView"),
    "check": Listing("Maths", "Check your answer", "Ctrl+U", "check.view.CheckView"),
    "inspect": Listing("Maths", "Inspect the solution", "Ctrl+2", "inspect.view.InspectView"),
    "compare": Listing("Maths", "Compare models", "Ctrl+3", "compare.view.CompareView"),
    "stepper": Listing("Maths", "Step through SMO", "Ctrl+4", "stepper.view.StepperView"),
    "lift": Listing("Maths", "Lift into 3D", "Ctrl+5", "lift.view.LiftView"),
    "kernel": Listing("Maths", "Kernel", "Ctrl+6", "kernel.view.KernelView"),
    "multiclass": Listing("Maths", "Multiclass", "Ctrl+7", "multiclass.view.MulticlassView"),
    "scores": Listing("Evaluate", "Scores", "Ctrl+8", "scores.view.ScoresView"),
    "tune": Listing("Evaluate", "Tune C and γ", "Ctrl+9", "tune.view.TuneView"),
    "points": Listing("Evaluate", "Points table", "Ctrl+T", "points.view.PointsView"),
    "margins": Listing("Evaluate", "Margin distribution", "Ctrl+D", "margins.view.MarginsView"),
}
