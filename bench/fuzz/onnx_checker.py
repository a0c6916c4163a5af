"""A backend that runs nothing, and fails each model that ONNX's own checker refuses.

Usage: gradgate fuzz -b python:module=bench/fuzz/onnx_checker.py --no-grad
"""

import onnx


def prepare(model: onnx.ModelProto) -> None:
    newest = onnx.defs.onnx_opset_version()
    if all(opset.domain or opset.version <= newest for opset in model.opset_import):
        onnx.checker.check_model(model, full_check=True)
    raise NotImplementedError("the model is valid")
