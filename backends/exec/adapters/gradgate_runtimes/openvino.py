"""OpenVINO. A device is one of its own: CPU, GPU, GPU.1, NPU."""

from __future__ import annotations

import os
import sys
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from . import AXES, THREADS
from .refusals import loading, require_inputs_of, require_outputs_of, working

# The package imports its model converter, which reports its use; not every release reads this.
os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]

import openvino as ov  # noqa: E402

__version__ = ov.get_version().partition("-")[0]
core = ov.Core()

INITIALIZERS = AXES

# Those whose bytes mean the same in NumPy. It packs the narrower ones.
TYPES = {
    onnx.TensorProto.BOOL: ov.Type.boolean,
    onnx.TensorProto.INT8: ov.Type.i8,
    onnx.TensorProto.INT16: ov.Type.i16,
    onnx.TensorProto.INT32: ov.Type.i32,
    onnx.TensorProto.INT64: ov.Type.i64,
    onnx.TensorProto.UINT8: ov.Type.u8,
    onnx.TensorProto.UINT16: ov.Type.u16,
    onnx.TensorProto.UINT32: ov.Type.u32,
    onnx.TensorProto.UINT64: ov.Type.u64,
    onnx.TensorProto.FLOAT16: ov.Type.f16,
    onnx.TensorProto.BFLOAT16: ov.Type.bf16,
    onnx.TensorProto.FLOAT: ov.Type.f32,
    onnx.TensorProto.DOUBLE: ov.Type.f64,
    onnx.TensorProto.FLOAT8E4M3FN: ov.Type.f8e4m3,
    onnx.TensorProto.FLOAT8E5M2: ov.Type.f8e5m2,
}


def supports_device(device: str) -> bool:
    try:
        core.get_property(device, "SUPPORTED_PROPERTIES")
    except RuntimeError:
        return False
    return device == "CPU" or any(name.startswith(device) for name in core.available_devices)


def to_tensor(array: NDArray[Any]) -> Any:
    tensor = ov.Tensor(TYPES[onnx.helper.np_dtype_to_tensor_dtype(array.dtype)], array.shape)
    if array.size:
        tensor.data[...] = array.view(tensor.data.dtype)
    return tensor


def to_array(tensor: Any) -> NDArray[Any] | None:
    for number, kind in TYPES.items():
        if kind == tensor.element_type:
            dtype = onnx.helper.tensor_dtype_to_np_dtype(number)
            content = tensor.data.tobytes() if tensor.size else b""
            return np.frombuffer(content, dtype).reshape(tuple(tensor.shape))
    return None


def by_name(ports: list[Any]) -> dict[str, Any]:
    return {name: port for port in ports for name in port.get_names()}


def read_model(model: onnx.ModelProto, data_folder: str | None) -> Any:
    if data_folder is None:
        return core.read_model(model.SerializeToString())
    path = f"{data_folder}/prepared.onnx"
    onnx.save(model, path)
    return core.read_model(path)


class Prepared:
    def __init__(
        self, model: onnx.ModelProto, device: str = "CPU", data_folder: str | None = None
    ) -> None:
        require_inputs_of(model, TYPES, "OpenVINO")
        require_outputs_of(model, TYPES, "OpenVINO")
        self.inputs = [port.name for port in model.graph.input]
        self.outputs = [port.name for port in model.graph.output]
        # Left to itself, it computes float32 in bfloat16 or float16 where the device has them.
        settings: dict[str, object] = {"INFERENCE_PRECISION_HINT": "f32"}
        if device == "CPU":
            settings |= {"INFERENCE_NUM_THREADS": THREADS, "ENABLE_CPU_PINNING": False}
        with loading(Exception):
            graph = read_model(model, data_folder)
        with working(RuntimeError):
            self.compiled = core.compile_model(graph, device, settings)
            self.request = self.compiled.create_infer_request()

    def run(self, inputs: list[NDArray[Any]]) -> list[NDArray[Any] | None]:
        ports = self.compiled.inputs
        named = by_name(ports)
        for index, name in enumerate(self.inputs):
            # It drops an input that nothing reads, and may rename one that is an output too.
            port = ports[index] if len(ports) == len(inputs) else named.get(name)
            if port is not None:
                self.request.set_tensor(port, to_tensor(inputs[index]))
        with working(RuntimeError):
            self.request.start_async()
            self.request.wait()
        return [to_array(self.request.get_output_tensor(i)) for i in range(len(self.outputs))]


prepare = Prepared
