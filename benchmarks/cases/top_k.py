"""ArgTopK as real models use it, on 1 to 64 MiB."""

from .case import Case

CASES = [
    # Sampling and beam search
    Case("llama3-top50", "topk", (32, 128256), "float32", {"k": 50, "axis": -1}),
    Case("qwen2-top20", "topk", (64, 151936), "bfloat16", {"k": 20, "axis": -1}),
    Case("gpt2-top40", "topk", (64, 50257), "float16", {"k": 40, "axis": -1}),
    Case("gemma-top64-one", "topk", (1, 262144), "float32", {"k": 64, "axis": -1}),
    Case("t5-beam", "topk", (16, 128512), "float32", {"k": 8, "axis": -1}),
    Case("llama2-top1024", "topk", (32, 32000), "float32", {"k": 1024, "axis": -1}),
    Case("imagenet-top5", "topk", (4096, 1000), "float32", {"k": 5, "axis": -1}),
    Case("quantised-top5", "topk", (4096, 1001), "uint8", {"k": 5, "axis": -1}),
    # Expert routing and sparse attention
    Case("mixtral-top2", "topk", (65536, 8), "float32", {"k": 2, "axis": -1}),
    Case("deepseek-top8", "topk", (8192, 256), "float32", {"k": 8, "axis": -1}),
    Case("qwen3-moe-top8", "topk", (16384, 128), "bfloat16", {"k": 8, "axis": -1}),
    Case("qwen2-moe-top4", "topk", (16384, 60), "float16", {"k": 4, "axis": -1}),
    Case("expert-choice", "topk", (8192, 64), "float32", {"k": 256, "axis": 0}),
    Case("sparse-attention-index", "topk", (64, 32768), "bfloat16", {"k": 2048, "axis": -1}),
    # Detection and segmentation
    Case("rpn-proposals", "topk", (4, 201600), "float32", {"k": 2000, "axis": -1}),
    Case("rt-detr-queries", "topk", (64, 8400), "float32", {"k": 300, "axis": -1}),
    Case("centernet-peaks", "topk", (4, 80, 16384), "float32", {"k": 100, "axis": -1}),
    Case("retinanet-candidates", "topk", (1, 9676800), "float16", {"k": 1000, "axis": -1}),
    Case("segmentation-top2", "topk", (1, 19, 256, 512), "float32", {"k": 2, "axis": 1}),
    # Retrieval
    Case("dense-retrieval", "topk", (16, 1000000), "float32", {"k": 100, "axis": -1}),
    Case("dgcnn-knn", "topk", (8, 1024, 1024), "float32", {"k": 20, "axis": -1}),
    Case("hamming-nearest", "topk", (64, 100000), "int32", {"k": 10, "axis": -1, "largest": False}),
    Case("knn-float64", "topk", (512, 8192), "float64", {"k": 16, "axis": -1, "largest": False}),
    Case("item-counts", "topk", (8, 262144), "int64", {"k": 100, "axis": -1}),
    Case("rerank-full-sort", "topk", (512, 1000), "float32", {"k": 1000, "axis": -1}),
]
