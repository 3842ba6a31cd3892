"""Formulas and maps to start from, each for data with so many features."""


def example_formulas(features: int) -> dict[str, str]:
    waves = " + ".join(f"sin(x{k} - z{k})^2" for k in range(1, min(features, 2) + 1))
    return {
        "Laplacian": "exp(-gamma*dist)",
        "Rational quadratic": "1/(1 + gamma*dist^2)",
        "A sum of kernels": "dot + exp(-gamma*dist^2)",
        "A product of kernels": "(dot + coef0) * exp(-gamma*dist^2)",
        "Periodic": f"exp(-gamma*({waves}))",
        "Cut-off bump": "max(0, 1 - gamma*dist^2)",
    }


def example_maps(features: int) -> dict[str, str]:
    if features < 2:
        return {"Parabola": "x1, x1^2", "Cubic": "x1, x1^2, x1^3", "Circle": "cos(x1), sin(x1)"}
    return {
        "Saddle": "x1, x2, x1*x2",
        "Bowl": "x1, x2, x1^2 + x2^2",
        "Squares": "x1^2, sqrt(2)*x1*x2, x2^2",
        "Every conic": "x1, x2, x1^2, x1*x2, x2^2",
        "Waves": "x1, x2, sin(x1)",
    }


def usual_terms(features: int) -> tuple[str, ...]:
    if features < 2:
        return "x1", "x1^2", "x1^3", "sin(x1)", "cos(x1)"
    return "x1", "x2", "x1^2", "x1*x2", "x2^2", "x1^3", "x2^3"
