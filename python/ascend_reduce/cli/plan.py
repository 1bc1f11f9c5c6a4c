"""Explain how a call is split into cores and tiles. It needs no data.

A call of up to 16 million elements is also run on random numbers, to estimate its time.
"""

import argparse
import json
import math
from typing import Any

from .. import planning
from ..dtypes import to_dtype
from ..functions import FUNCTIONS
from ..profiling import profile
from ..samples import random_array
from ..settings import config
from ..support.notation import DEFAULT_DTYPE, describe
from . import call_options
from .options import configured

EXAMPLE = """
ascend-reduce plan reduce_max --shape 64x64 --axes 1 --tiling
ascend-reduce plan topk --shape 32x128256 --dtype bf16 -k 50 --soc Ascend910B4 --json
"""
_MOST_ELEMENTS = 2**24


def add_arguments(parser: argparse.ArgumentParser) -> None:
    call_options.add_call(parser, with_data=False)
    parser.add_argument("--tiling", action="store_true", help="also list the fields of the tiling struct")
    parser.add_argument("--json", action="store_true", help="print the whole plan as JSON")


def _estimate(args: argparse.Namespace, shape: tuple[int, ...], dtype: Any, keywords: dict[str, Any]) -> str:
    if math.prod(shape) > _MOST_ELEMENTS:
        return "To estimate its time, give the same options to: ascend-reduce profile"
    with configured(args), config(check=False), profile() as estimate:
        FUNCTIONS[args.op](random_array(shape, dtype), **keywords)
    return f"An estimated {estimate.time_us:,.2f} us on random input. For the details: ascend-reduce profile"


def run(args: argparse.Namespace) -> int:
    shape, dtype, keywords = (
        call_options.shape(args),
        to_dtype(args.dtype or DEFAULT_DTYPE),
        call_options.arguments(args),
    )
    with configured(args):
        plan = planning.plan(args.op, shape, dtype, **keywords)
    if args.json:
        print(json.dumps(plan.to_json(), indent=1))
        return 0
    print(f"{describe(args.op, shape, dtype, keywords)} -> {list(plan.output_shape)}\n\n{plan}")
    if plan.block_dim > 0:
        print(f"\n{_estimate(args, shape, dtype, keywords)}")
    if args.tiling and plan.tiling:
        print(f"\ntiling data, {len(plan.tiling_data)} bytes")
        width = max(map(len, plan.tiling))
        for name, value in plan.tiling.items():
            if isinstance(value, list) and not any(value):
                print(f"  {name:{width}}  {'all 0':>10}  {plan.meanings[name]}")
            elif isinstance(value, list):
                print(f"  {name:{width}}  {'':10}  {plan.meanings[name]}:\n  {'':{width + 14}}{value}")
            else:
                print(f"  {name:{width}}  {value:10}  {plan.meanings[name]}")
    return 0
