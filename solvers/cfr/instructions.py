"""The few operations of the CFR kernels that must be laid out lane by lane, with no loop."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ..kernels.simd import LANES, Pack

_POSITION, _INDEX = ir.IntType(32), ir.IntType(64)


@intrinsic
def keep_loops_rolled(typing: Any) -> Any:
    """Loops over a few actions run faster as written than unrolled, which is LLVM's habit."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.function.attributes.add("optsize")

    return types.void(), build


@intrinsic
def epsilon(typing: Any, table: Any) -> Any:
    """The relative spacing of the table's floats."""
    spacing = float(np.finfo(table.dtype.name).eps)
    return types.float64(table), lambda context, *_: context.get_constant(types.float64, spacing)


def _pointers(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """Into a flat array, for the first three arguments: that array, a table of places, a row."""
    flat, places = (
        context.make_array(signature.args[i])(context, builder, arguments[i]).data for i in (0, 1)
    )
    row = builder.gep(places, [builder.mul(arguments[2], _INDEX(LANES))])
    return [
        builder.gep(flat, [builder.zext(builder.load(builder.gep(row, [_INDEX(i)])), _INDEX)])
        for i in range(LANES)
    ]


@intrinsic
def gather(typing: Any, flat: Any, places: Any, row: Any) -> Any:
    """`flat[places[row]]`"""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pack = context.get_value_type(signature.return_type)(ir.Undefined)
        for i, pointer in enumerate(_pointers(context, builder, signature, arguments)):
            pack = builder.insert_element(pack, builder.load(pointer), _POSITION(i))
        return pack

    return Pack(flat.dtype)(flat, places, types.int64), build


@intrinsic
def scatter_add(typing: Any, flat: Any, places: Any, row: Any, pack: Any) -> Any:
    """`np.add.at(flat, places[row], pack)`"""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        for i, pointer in enumerate(_pointers(context, builder, signature, arguments)):
            term = builder.extract_element(arguments[3], _POSITION(i))
            builder.store(builder.fadd(builder.load(pointer), term), pointer)

    return types.void(flat, places, types.int64, pack), build
