"""Decodes with an unchanged language model, and estimates what its max, arg and top-k calls would take on an NPU.

It needs no card: the calls run on the simulator. It needs the transformers package, which downloads the model.

    python examples/decode.py
    python examples/decode.py --beams 4 --details
"""

import argparse
import sys

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import ascend_reduce as ar
import ascend_reduce.torch as art


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a name on the Hub, or a folder")
    parser.add_argument("--prompt", default="The capital of France is")
    parser.add_argument("--tokens", type=int, default=20, help="how many tokens to generate")
    parser.add_argument("--beams", type=int, default=1, help="the width of a beam search; 1 is greedy decoding")
    parser.add_argument("--details", action="store_true", help="also show what limits each kind of call")
    args = parser.parse_args()

    tokenizer = AutoTokenizer.from_pretrained(args.model)
    model = AutoModelForCausalLM.from_pretrained(args.model, dtype=torch.float32)
    prompt = tokenizer(args.prompt, return_tensors="pt", return_token_type_ids=False)

    def decode() -> torch.Tensor:
        return model.generate(**prompt, max_new_tokens=args.tokens, num_beams=args.beams, do_sample=False)[0]

    expected = decode()
    with art.enable("cpu"), ar.profile() as profile:
        tokens = decode()

    print(tokenizer.decode(tokens))
    if not torch.equal(tokens, expected):
        sys.exit(f"PyTorch's own kernels give other tokens: {tokenizer.decode(expected)}")
    print("\nPyTorch's own kernels give the same tokens.\n")
    print(profile.report() if args.details else profile.table())


if __name__ == "__main__":
    main()
