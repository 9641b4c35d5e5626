"""A row of weights as one vector in the processor's registers.

Summing rows is most of the tagger's work, and Numba compiles a short loop over a row to scalar code, several times
slower. These three intrinsics say it in LLVM's vector type instead.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from corpusdb.morphology.codes import LANES

_FLOATS = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(types.Type):
    pass


_lanes = _Lanes("lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


@intrinsic
def zero_lanes(_: Any) -> Any:
    return _lanes(), lambda *_: ir.Constant(_FLOATS, None)


@intrinsic
def add_row(_: Any, total: Any, weights: Any, start: Any) -> Any:
    """total + weights[start : start + LANES]"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(weights)(context, builder, arguments[1]).data
        kind = ir.VectorType(context.get_value_type(weights.dtype), LANES)
        row = builder.load(builder.bitcast(builder.gep(data, [arguments[2]]), kind.as_pointer()), align=1)
        return builder.fadd(arguments[0], row if weights.dtype == types.float32 else builder.sitofp(row, _FLOATS))

    return _lanes(total, weights, types.int64), generate


@intrinsic
def store_lanes(_: Any, total: Any, lanes: Any) -> Any:
    """lanes[:LANES] = total"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(lanes)(context, builder, arguments[1]).data
        builder.store(arguments[0], builder.bitcast(data, _FLOATS.as_pointer()), align=1)
        return context.get_dummy_value()

    return types.none(total, lanes), generate
