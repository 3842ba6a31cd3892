"""The solver as scikit-learn estimators, for pipelines and grid searches."""

try:
    from svmplayground.estimator.classifiers import SVC, NuSVC
    from svmplayground.estimator.single_machines import SVR, OneClassSVM
except ImportError as error:
    raise ImportError(
        "svmplayground.estimator needs scikit-learn 1.6 or later: pip install --upgrade scikit-learn. "
        "svmplayground.fit trains without it."
    ) from error

__all__ = ["SVC", "SVR", "NuSVC", "OneClassSVM"]
