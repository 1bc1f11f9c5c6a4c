"""ReduceMax and ReduceMin as real models use them, on 1 to 64 MiB."""

from .case import Case

CASES = [
    # The row maximum in softmax
    Case("llama3-logits", "reduce_max", (32, 128256), "float32", {"axes": [1]}),
    Case("qwen2-logits", "reduce_max", (64, 151936), "bfloat16", {"axes": [1]}),
    Case("gpt2-logits", "reduce_max", (256, 50257), "float16", {"axes": [1]}),
    Case("llama-attention", "reduce_max", (1, 32, 1024, 1024), "float16", {"axes": [3]}),
    Case("bert-attention", "reduce_max", (8, 12, 384, 384), "float32", {"axes": [3]}),
    Case("vit-attention", "reduce_max", (32, 12, 197, 197), "float16", {"axes": [3]}),
    Case("swin-attention", "reduce_max", (512, 3, 49, 49), "float32", {"axes": [3]}),
    Case("decode-attention", "reduce_max", (16, 32, 1, 4096), "bfloat16", {"axes": [3]}),
    Case("imagenet-logits", "reduce_max", (1024, 1000), "float32", {"axes": [1]}),
    Case("mixtral-router", "reduce_max", (65536, 8), "bfloat16", {"axes": [1]}),
    Case("deepseek-expert-groups", "reduce_max", (8192, 8, 32), "float32", {"axes": [2]}),
    # Quantisation ranges
    Case("per-tensor-scale", "reduce_max", (4096, 4096), "float32", {"axes": None}),
    Case("per-token-scale", "reduce_max", (2048, 4096), "bfloat16", {"axes": [1]}),
    Case("per-channel-scale", "reduce_max", (2048, 11008), "float16", {"axes": [0]}),
    Case("group-128-minimum", "reduce_min", (4096, 32, 128), "float16", {"axes": [2]}),
    Case("block-128x128-scale", "reduce_max", (16, 128, 56, 128), "bfloat16", {"axes": [1, 3]}),
    Case("conv-channel-range", "reduce_min", (32, 64, 56, 56), "float32", {"axes": [0, 2, 3]}),
    Case("kv-cache-int8-range", "reduce_max", (8, 8, 2048, 128), "int8", {"axes": [2]}),
    Case("int32-accumulator-range", "reduce_max", (1024, 4096), "int32", {"axes": [1]}),
    # Pooling
    Case("resnet-global-pool", "reduce_max", (64, 2048, 7, 7), "float32", {"axes": [2, 3]}),
    Case("nhwc-global-pool", "reduce_max", (32, 28, 28, 512), "float16", {"axes": [1, 2]}),
    Case("cbam-channel-pool", "reduce_max", (16, 256, 56, 56), "float32", {"axes": [1]}),
    Case("pool-2x2", "reduce_max", (8, 64, 56, 2, 56, 2), "float32", {"axes": [3, 5]}),
    Case("pointnet-pool", "reduce_max", (16, 1024, 1024), "float32", {"axes": [2]}),
    Case("dgcnn-neighbours", "reduce_max", (8, 64, 1024, 20), "float32", {"axes": [3]}),
    Case("pointpillars-pool", "reduce_max", (12000, 32, 64), "float16", {"axes": [1]}),
    Case("sentence-pool", "reduce_max", (32, 512, 768), "bfloat16", {"axes": [1]}),
    Case("colbert-maxsim", "reduce_max", (1000, 32, 180), "float16", {"axes": [2]}),
    # Detection, geometry, signals and masks
    Case("yolo-class-score", "reduce_max", (8, 80, 8400), "float32", {"axes": [1]}),
    Case("lidar-bounds", "reduce_min", (2000000, 3), "float32", {"axes": [0]}),
    Case("rgb-value", "reduce_max", (1080, 1920, 3), "uint8", {"axes": [2]}),
    Case("image-channel-range", "reduce_min", (16, 512, 512, 3), "uint8", {"axes": [1, 2]}),
    Case("ct-projection", "reduce_max", (96, 512, 512), "int16", {"axes": [0]}),
    Case("depth-nearest", "reduce_min", (16, 480, 640), "uint16", {"axes": [1, 2]}),
    Case("token-id-range", "reduce_max", (256, 8192), "int64", {"axes": None}),
    Case("pairwise-distance", "reduce_min", (2048, 2048), "float64", {"axes": [1]}),
    Case("mask-any", "reduce_max", (100, 480, 640), "bool", {"axes": [1]}),
]
