"""The lines under the ν slider: its promise in live numbers, and the C that gives the same machine."""

from svmplayground.phrases import number
from svmplayground.svm.insight.shares import shares
from svmplayground.ui.store import Store


def nu_note(store: Store) -> str:
    fit, display = store.fit, store.display
    if fit is None or "nu" in fit.model.params.idle() or fit.model.params.nu is None:
        return ""
    if not fit.converged or store.hides_model:
        return ""
    model, chosen = fit.model, fit.machine_index(display.machine)
    machines = model.machines if chosen is None else model.machines[chosen : chosen + 1]
    errors, nu_n, support = (number(count, 4) for count in shares(model, machines))
    kind = "margin error" if model.params.task.has_classes else "outlier"
    promise = f"{errors} {kind}{'s' * (errors != '1')} ≤ νn = {nu_n} ≤ {support} SVs"
    remarks = ["Counted by weight."] * fit.scene.problem.own_prices
    if model.params.task.has_classes:
        name, factor = ("C", 1) if display.with_half else ("C′", 2)
        prices = [factor * machine.solution.price_factor for machine in machines]
        low, high = number(min(prices)), number(max(prices))
        same = f"The same machine as {name} = {low}."
        remarks.append(f"Over all machines; {name} = {low} to {high}." if chosen is None else same)
    return f"{promise}\n{' '.join(remarks)}".strip()
