"""Sixteen float64 values that compiled code handles as one, with the usual operators.

A loop over lanes is vectorised by construction and sums in a fixed order, so results repeat to the last bit.
LLVM maps a group onto whatever registers the processor has. A plain number stands for sixteen copies of it.

A group of `SINGLES` float32 values has the same arithmetic. The two kinds do not mix.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
# AVX-512 has room for sixteen groups of lanes, and other processors for four.
WIDE_REGISTERS = "+avx512f" in (
    binding.get_host_cpu_features().flatten() if config.CPU_FEATURES is None else config.CPU_FEATURES
)

SINGLES = 32 if WIDE_REGISTERS else 16  # float32 values in a group: two registers

Lanes = Any  # for annotations: the type exists only inside compiled code

_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_SHUFFLE = ir.VectorType(ir.IntType(32), LANES)


class _LanesType(types.Type):
    def __init__(self, number: Any, vector: Any, mantissa_bits: int) -> None:
        super().__init__(name=f"Lanes({number})")
        self.number, self.vector, self.mantissa_bits = number, vector, mantissa_bits


_lanes = _LanesType(types.float64, _DOUBLES, 52)
_singles = _LanesType(types.float32, ir.VectorType(ir.FloatType(), SINGLES), 23)


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, numba_type.vector)


def _kind_among(*operands: Any) -> _LanesType:
    return _singles if _singles in operands else _lanes


def _broadcast(builder: Any, number: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))


def _as_lanes(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    wanted = _kind_among(*signature.args, signature.return_type)

    def widen(value: Any, kind: Any) -> Any:
        if kind == wanted:
            return value
        return _broadcast(builder, context.cast(builder, value, kind, wanted.number), wanted.vector)

    return [widen(value, kind) for value, kind in zip(values, signature.args, strict=True)]


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, values: emit(
        builder, *_as_lanes(context, builder, signature, values)
    )


def _define_operator(function: Any, instruction: str) -> None:
    type_callable(function)(lambda _: lambda a, b: _kind_among(a, b) if {a, b} & {_lanes, _singles} else None)
    for operands in ((_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType)):
        lower_builtin(function, *operands)(_lowering(lambda ir, a, b: getattr(ir, instruction)(a, b)))


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, values[0])
    index = [context.cast(builder, values[k], signature.args[k], types.intp) for k in range(1, kind.ndim + 1)]
    item = cgutils.get_item_pointer(context, builder, kind, array, index)
    # llvmlite skips a cast to an opaque pointer, as needless. This choice gives one, and LLVM folds it away.
    return builder.select(cgutils.false_bit, ir.PointerType()(None), item)


def _emit_load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    wanted, address = signature.return_type.vector, _address(context, builder, signature, values)
    held = ir.VectorType(context.get_value_type(signature.args[0].dtype), wanted.count)
    loaded = builder.load(address, align=4, typ=held)
    if isinstance(held.element, ir.IntType):
        return builder.sitofp(loaded, wanted)
    return loaded if held == wanted else builder.fpext(loaded, wanted)


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column : column + LANES] as float64, unchecked."""
    return _lanes(matrix, row, column), _emit_load


@intrinsic
def load_singles(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column : column + SINGLES] of a float32 matrix, unchecked."""
    return _singles(matrix, row, column), _emit_load


@intrinsic
def load_run(_: Any, vector: Any, first: Any) -> Any:
    """vector[first : first + LANES], unchecked."""
    return _lanes(vector, first), _emit_load


@intrinsic
def repeat(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column] in every lane, unchecked."""
    kind = _singles if matrix.dtype == types.float32 else _lanes

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        item = _address(context, builder, signature, values)
        return _broadcast(builder, builder.load(item, typ=kind.vector.element), kind.vector)

    return kind(matrix, row, column), emit


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, signature, values), align=4)

    return types.void(matrix, row, column, value), emit


@intrinsic
def prefetch(_: Any, vector: Any, at: Any) -> Any:
    """Say that vector[at] will soon be read. It may lie past the end."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address, number = _address(context, builder, signature, values), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[number] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, number(0), number(3), number(1)])

    return types.void(vector, at), emit


@intrinsic
def spread(_: Any, number: Any) -> Any:
    return _lanes(number), _lowering(lambda _, lanes: lanes)


@intrinsic
def spread_singles(_: Any, number: Any) -> Any:
    return _singles(number), _lowering(lambda _, lanes: lanes)


@intrinsic
def count_from(_: Any, first: Any) -> Any:
    """first, first + 1, …"""
    ramp = _DOUBLES([float(lane) for lane in range(LANES)])
    return _lanes(first), _lowering(lambda builder, start: builder.fadd(start, ramp))


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c, in one instruction where the processor has it."""

    kind = _kind_among(a, b, c)

    def emit(builder: Any, *operands: Any) -> Any:
        name = f"llvm.fmuladd.v{kind.vector.count}f{kind.number.bitwidth}"
        fused = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(kind.vector, [kind.vector] * 3), name
        )
        return builder.call(fused, operands)

    return kind(a, b, c), _lowering(emit)


def _choose(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), then, otherwise)


@intrinsic
def if_greater(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return _kind_among(a, b)(a, b, then, otherwise), _lowering(_choose)


@intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    return _kind_among(a, b)(a, b), _lowering(lambda builder, a, b: _choose(builder, a, b, a, b))


@intrinsic
def times_power_of_two(_: Any, value: Any, power: Any) -> Any:
    """value · 2ᵏ, where k is the integer in the low bits of `power`."""
    kind = _kind_among(value, power)
    integers = ir.VectorType(ir.IntType(kind.number.bitwidth), kind.vector.count)

    def emit(builder: Any, value: Any, power: Any) -> Any:
        exponent = builder.shl(
            builder.bitcast(power, integers), integers([kind.mantissa_bits] * integers.count)
        )
        return builder.bitcast(builder.add(builder.bitcast(value, integers), exponent), kind.vector)

    return kind(value, power), _lowering(emit)


def _fold(builder: Any, lanes: Any, combine: Callable[[Any, Any], Any]) -> Any:
    half = LANES // 2
    while half:
        upper = _SHUFFLE([(lane + half) % LANES for lane in range(LANES)])
        lanes = combine(lanes, builder.shuffle_vector(lanes, lanes, upper))
        half //= 2
    return builder.extract_element(lanes, ir.IntType(32)(0))


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    return types.float64(lanes), _lowering(lambda builder, x: _fold(builder, x, builder.fadd))


@intrinsic
def largest(_: Any, lanes: Any) -> Any:
    def emit(builder: Any, x: Any) -> Any:
        return _fold(builder, x, lambda a, b: _choose(builder, a, b, a, b))

    return types.float64(lanes), _lowering(emit)
