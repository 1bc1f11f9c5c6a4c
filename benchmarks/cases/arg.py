"""ArgMinMax as real models use it, on 1 to 64 MiB."""

from .case import Case

CASES = [
    # Greedy decoding and classification
    Case("llama3-greedy", "argmax", (32, 128256), "float32", {"axis": 1}),
    Case("qwen2-greedy", "argmax", (64, 151936), "bfloat16", {"axis": 1}),
    Case("gpt2-greedy", "argmax", (256, 50257), "float16", {"axis": 1}),
    Case("gemma-greedy-one", "argmax", (1, 262144), "float32", {"axis": 1}),
    Case("whisper-greedy", "argmax", (40, 51865), "float16", {"axis": 1}),
    Case("imagenet-class", "argmax", (4096, 1000), "float32", {"axis": 1}),
    Case("ocr-ctc", "argmax", (32, 40, 6625), "float32", {"axis": 2}),
    Case("wav2vec2-ctc", "argmax", (64, 1500, 32), "float16", {"axis": 2}),
    Case("quantised-class", "argmax", (8192, 1001), "uint8", {"axis": 1}),
    # Expert routing
    Case("switch-router", "argmax", (32768, 128), "bfloat16", {"axis": 1}),
    Case("mixtral-router-top1", "argmax", (131072, 8), "float32", {"axis": 1}),
    # Segmentation
    Case("cityscapes-nchw", "argmax", (1, 19, 512, 1024), "float32", {"axis": 1}),
    Case("ade20k-nchw", "argmax", (1, 150, 256, 512), "float16", {"axis": 1}),
    Case("voc-nhwc", "argmax", (2, 513, 513, 21), "float32", {"axis": 3}),
    Case("voc-nhwc-int8", "argmax", (4, 513, 513, 21), "int8", {"axis": 3}),
    Case("nnunet-volume", "argmax", (1, 4, 128, 128, 128), "float16", {"axis": 1}),
    # Detection and pose
    Case("yolo-class", "argmax", (8, 80, 8400), "float32", {"axis": 1}),
    Case("anchor-best-box", "argmax", (120000, 32), "float32", {"axis": 1}),
    Case("box-best-anchor", "argmax", (120000, 32), "float32", {"axis": 0}),
    Case("pose-heatmap", "argmax", (64, 17, 3072), "float32", {"axis": 2}),
    Case("heatmap-peak", "argmax", (2048, 2048), "float32", {"axis": None}),
    # Retrieval and matching
    Case("vq-codebook", "argmin", (1024, 8192), "float32", {"axis": 1}),
    Case("k-means-assign", "argmin", (16384, 256), "float64", {"axis": 1}),
    Case("hamming-match", "argmin", (2000, 2000), "int32", {"axis": 1}),
    Case("stereo-disparity", "argmin", (375, 1242, 64), "int16", {"axis": 2}),
    Case("clip-end-token", "argmax", (8192, 77), "int64", {"axis": 1}),
]
