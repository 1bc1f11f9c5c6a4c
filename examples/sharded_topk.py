"""The top k of a vocabulary that is sharded over ranks, equal to that of the whole: ties and NaN included.

torchrun --standalone --nproc-per-node 4 examples/sharded_topk.py                  # gloo, on the simulator
torchrun --standalone --nproc-per-node 8 examples/sharded_topk.py --device npu     # HCCL, one card a rank
"""

import argparse
import os

import torch
import torch.distributed as dist

import ascend_reduce.torch as art


def _gather(tensor: torch.Tensor, widths: list[int]) -> torch.Tensor:
    """Every rank's columns, side by side in rank order. A collective needs equal sizes, so they travel padded."""
    padded = torch.nn.functional.pad(tensor, (0, max(widths) - tensor.shape[-1]))
    parts = [torch.empty_like(padded) for _ in widths]
    dist.all_gather(parts, padded)
    return torch.cat([part[..., :width] for part, width in zip(parts, widths, strict=True)], dim=-1)


def sharded_topk(shard: torch.Tensor, k: int, sizes: list[int], largest: bool = True) -> art.ValuesAndIndices:
    """Rank r holds the next ``sizes[r]`` columns, which may be fewer than k. Every rank gets the result.

    Each rank sends only its own best k. Those of equal value arrive in the order of their global index, since top-k is
    stable and the ranks are in order. So the second, stable top-k breaks ties as one over the whole would.
    """
    rank = dist.get_rank()
    widths = [min(k, size) for size in sizes]
    local = art.topk(shard, widths[rank], largest=largest)
    values = _gather(local.values, widths)
    indices = _gather(local.indices + sum(sizes[:rank]), widths)
    best = art.topk(values, k, largest=largest)
    return art.ValuesAndIndices(best.values, indices.gather(-1, best.indices))


def check(device: str) -> None:
    torch.manual_seed(0)  # the same on every rank, so that each can check its answer
    logits = torch.randn(4, 32003).round(decimals=1).bfloat16()
    logits[0, ::5000] = torch.nan
    shards = logits.tensor_split(dist.get_world_size(), dim=-1)
    result = sharded_topk(shards[dist.get_rank()].to(device), 50, [shard.shape[-1] for shard in shards])

    whole = logits.sort(descending=True, stable=True)
    torch.testing.assert_close(result.indices.cpu(), whole.indices[:, :50])
    torch.testing.assert_close(result.values.cpu(), whole.values[:, :50], rtol=0, atol=0, equal_nan=True)
    if dist.get_rank() == 0:
        print(f"the top 50 over {len(shards)} ranks equal the unsharded top 50")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--device", choices=("cpu", "npu"), default="cpu")
    device = parser.parse_args().device
    if device == "npu":
        import torch_npu

        torch_npu.npu.set_device(int(os.environ["LOCAL_RANK"]))
    dist.init_process_group("hccl" if device == "npu" else "gloo")
    check(device)
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
