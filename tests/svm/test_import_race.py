import subprocess
import sys

BOTH_AT_ONCE = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor

inside_numba = threading.Event()
sys.addaudithook(lambda event, details: event == "import" and details[0].startswith("numba.") and inside_numba.set())
with ThreadPoolExecutor() as pool:
    solver = pool.submit(__import__, "svmplayground.svm.solvers.solver")
    inside_numba.wait()
    import svmplayground.svm.fields.compiled_painters
    solver.result()
"""


def test_the_fields_can_be_imported_while_another_thread_imports_the_solver():
    subprocess.run([sys.executable, "-c", BOTH_AT_ONCE], check=True, timeout=60)
