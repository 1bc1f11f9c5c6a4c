"""Run a function on the simulator, and compare its result with NumPy's.

The input is a .npy file, or raw bytes with --shape and --dtype. With only --shape, it is seeded random numbers.
"""

import argparse
import json
import math
from pathlib import Path
from typing import Any

import numpy as np

from .. import reference
from ..dtypes import is_float
from ..functions import DESCRIPTORS, FUNCTIONS, Array
from ..planning import plan
from ..support.notation import describe
from ..support.output_files import check_output
from . import array_files, call_options
from .options import configured

EXAMPLE = """
ascend-reduce run reduce_max --shape 64x4096 --dtype fp16 --axes 1
ascend-reduce run argmax logits.npy --axis -1 -o tokens.npy
ascend-reduce run topk scores.bin --shape 8x1000 --dtype float32 -k 5 -o best.npz
"""

JSON_ELEMENTS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    call_options.add_call(parser, with_data=True)
    parser.add_argument("-o", "--output", type=Path, help="save as .npy or raw .bin; values and indices as .npz")
    parser.add_argument("--json", action="store_true", help=f"print JSON, with the first {JSON_ELEMENTS} elements")


def _to_json(array: Array) -> dict[str, Any]:
    """JSON has no NaN and no infinities, so those become strings."""
    first = array.ravel()[:JSON_ELEMENTS]
    if is_float(array.dtype):
        elements = [value if math.isfinite(value) else str(value) for value in map(float, first)]
    else:
        elements = first.tolist()
    return {"dtype": array.dtype.name, "shape": array.shape, "elements": elements}


def run(args: argparse.Namespace) -> int:
    keywords = call_options.arguments(args)
    if args.output is not None:
        array_files.check_format(args.output, len(DESCRIPTORS[args.op].outputs))
    check_output("-o", args.output, [args.file])
    with configured(args):
        x = call_options.load_input(args)
        planned = plan(args.op, x.shape, x.dtype, **keywords)
        result = FUNCTIONS[args.op](x, **keywords)
    outputs = {"result": result} if isinstance(result, np.ndarray) else result._asdict()
    if args.output is not None:
        array_files.save(args.output, outputs)
    difference = reference.problem(result, args.op, x, **keywords)

    call = describe(args.op, x.shape, x.dtype, keywords)
    if args.json:
        report = {"call": call, "plan": planned.to_json(), "agrees": difference is None, "difference": difference}
        print(json.dumps(report | {name: _to_json(array) for name, array in outputs.items()}, indent=1))
    else:
        print(f"{call} on {args.file or f'random input, seed {args.seed}'}\n\n{planned}\n")
        for name, array in outputs.items():
            print(f"{name}: {array.dtype}{list(array.shape)}\n{np.array2string(array, 120, threshold=32)}")
        print("\nNumPy agrees." if difference is None else f"\nNumPy DISAGREES. {difference}")
        if args.output is not None:
            print(f"Saved {args.output}.")
    return 0 if difference is None else 1
