"""Builds the page's engine: `python -m svmplayground.svm.web.build`.

numba makes LLVM code for this computer, which is then aimed at wasm32. The object file needs no linker, since the
page gives it its memory and its few imports.
"""

import gzip
import hashlib
import json
import os
import sys
from pathlib import Path
from typing import Any

_HERE = Path(__file__).resolve().parent
_NOT_IN_THE_PAGE = ("grid.py", "interior.py", "linear.py", "low_rank.py", "points.py", "small_machines.py")
_FEATURES = "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext"

# In place of numba's. The page frees a call's arrays when the call ends.
_NO_REFERENCE_COUNTS = (
    "define void @NRT_incref(ptr %p) { ret void }\ndefine void @NRT_decref(ptr %p) { ret void }"
)


def source_checksum() -> str:
    loops = [
        path for path in sorted((_HERE.parent / "compiled").glob("*.py")) if path.name not in _NOT_IN_THE_PAGE
    ]
    texts = (path.read_text(encoding="utf-8") for path in (*loops, _HERE / "entries.py", _HERE / "build.py"))
    return hashlib.sha256("".join(texts).encode()).hexdigest()


def object_file() -> bytes:
    import numba
    from llvmlite import binding

    from svmplayground.svm.web.entries import ENTRIES

    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    machine = binding.Target.from_triple("wasm32-unknown-unknown").create_target_machine(
        features=_FEATURES, reloc="static", codemodel="default"
    )
    whole = binding.parse_assembly(_NO_REFERENCE_COUNTS)
    whole.triple, whole.data_layout = machine.triple, str(machine.target_data)
    options = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    for entry in ENTRIES:
        built = numba.njit("float64(int64)", **options)(entry)
        [(signature, result)] = built.overloads.items()
        part = binding.parse_assembly(
            _exported(built.inspect_llvm(signature), result.fndesc.mangled_name, entry.__name__)
        )
        part.triple, part.data_layout = whole.triple, whole.data_layout
        whole.link_in(part)
    for symbol in (*whole.functions, *whole.global_variables):
        if not symbol.is_declaration and symbol.name not in {entry.__name__ for entry in ENTRIES}:
            symbol.linkage = "internal"
    passes = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(whole, passes)
    return bytes(machine.emit_object(whole))


def _exported(code: str, mangled: str, name: str) -> str:
    lines = code.replace(f"@{mangled}(", f"@{name}(").splitlines()
    at = next(at for at, line in enumerate(lines) if line.startswith("define") and f"@{name}(" in line)
    lines[at] = f'{lines[at].rpartition(")")[0]}) "wasm-export-name"="{name}" {{'
    return "\n".join(lines)


def layout() -> dict[str, Any]:
    """Return the numbers that the page must share with the loops."""
    from svmplayground.svm.base import precision
    from svmplayground.svm.compiled import lanes, state
    from svmplayground.svm.kernels import KERNELS
    from svmplayground.svm.web.entries import FIELDS

    of_state = ("A", "KERNEL_SUM", "DIAGONAL", "TABLE_ROWS", "INDEX_ROWS")
    of_precision = ("ATTEMPTS", "EPSILON", "LARGEST_KERNEL_VALUE", "LARGEST_ROUNDING", "LEAST_ROUNDING")
    return {
        "fields": FIELDS,
        "measures": precision.Measures._fields,
        "kinds": {name: kind.compiled_kind for name, kind in KERNELS.items()},
        "LANES": lanes.LANES,
        **{name: getattr(state, name) for name in of_state},
        **{name: getattr(precision, name) for name in of_precision},
    }


def build(folder: Path) -> None:
    os.environ |= {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}  # before numba is imported
    assert "numba" not in sys.modules
    (folder / "engine.wasm.gz").write_bytes(gzip.compress(object_file(), mtime=0))
    about = {"source": source_checksum(), "layout": layout()}
    (folder / "engine.json").write_text(json.dumps(about, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    build(_HERE.parents[2] / "resources" / "playground")
