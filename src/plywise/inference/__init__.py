"""The two-player networks at play, in ONNX Runtime. Nothing here needs torch."""
