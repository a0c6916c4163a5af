"""tract. A device is one of its runtimes: default, cuda, metal. Its package runs on one thread."""

from __future__ import annotations

import os
import tempfile
from typing import Any

import onnx
import tract
from numpy.typing import NDArray

from . import AXES, NUMPY_TYPES
from .refusals import Refusal, loading, require_inputs_of, require_outputs_of, working

__version__ = tract.version()
os.environ["RUST_LIB_BACKTRACE"] = "0"  # or each refusal would carry one

# The error of its erf is about 1e-6, whatever the size of the result.
ARITHMETIC = {"Erf": {"functions": 20}}

INITIALIZERS = {
    **AXES,
    **{f"{name}Window": [0] for name in ("Blackman", "Hamming", "Hann")},
    **{name: [4] for name in ("GRU", "LSTM", "RNN")},
    "BatchNormalization": [1, 2, 3, 4],
    "CenterCropPad": [1],
    "ConstantOfShape": [0],
    "CumSum": [1],
    "DFT": [1, 2],
    "DequantizeLinear": [1, 2],
    "Expand": [1],
    "MelWeightMatrix": [0, 1, 2, 3, 4],
    "OneHot": [1, 2],
    "Pad": [1, 2, 3],
    "QuantizeLinear": [1, 2],
    "Range": [0, 1, 2],
    "Reshape": [1],
    "Resize": [1, 2, 3],
    "STFT": [1, 2, 3],
    "Slice": [1, 2, 3, 4],
    "Split": [1],
    "Tile": [1],
    "TopK": [1],
}


def supports_device(device: str) -> bool:
    try:
        tract.runtime_for_name(device)
    except tract.TractError:
        return False
    return True


def to_array(tensor: Any) -> Any:
    try:
        return tensor.to_numpy()
    except tract.TractError:  # sizes have a type of their own, which cannot leave it as it is
        return tensor.convert_to(tract.DatumType.I64).to_numpy()


def with_sizes(model: onnx.ModelProto, inputs: list[NDArray[Any]]) -> onnx.ModelProto:
    sized = onnx.ModelProto()
    sized.CopyFrom(model)
    for index, port in enumerate(sized.graph.input):
        for axis, size in enumerate(port.type.tensor_type.shape.dim):
            size.dim_value = inputs[index].shape[axis]
    for port in sized.graph.output:
        port.type.tensor_type.ClearField("shape")
    return sized


def load(model: onnx.ModelProto, device: str, folder: str | None) -> Any:
    with tempfile.NamedTemporaryFile(suffix=".onnx", dir=folder) as file, loading(tract.TractError):
        file.write(model.SerializeToString())
        file.flush()
        typed = tract.onnx().load(file.name).into_model()
    with working(tract.TractError):
        return tract.runtime_for_name(device).prepare(typed)


class Prepared:
    """Where tract cannot reason about a model's free sizes, it is told them, as its users do."""

    def __init__(
        self, model: onnx.ModelProto, device: str = "default", data_folder: str | None = None
    ) -> None:
        require_inputs_of(model, NUMPY_TYPES, "tract")
        require_outputs_of(model, NUMPY_TYPES, "tract")
        self.model, self.device, self.folder = model, device, data_folder
        self.by_shapes: dict[tuple[tuple[int, ...], ...], Any] = {}
        try:
            self.runnable = load(model, device, data_folder)
        except Refusal:
            sizes = (size for port in model.graph.input for size in port.type.tensor_type.shape.dim)
            if all(size.HasField("dim_value") for size in sizes):
                raise
            self.runnable = None

    def run(self, inputs: list[NDArray[Any]]) -> list[NDArray[Any]]:
        shapes = tuple(array.shape for array in inputs)
        if self.runnable is None and shapes not in self.by_shapes:
            self.by_shapes[shapes] = load(with_sizes(self.model, inputs), self.device, self.folder)
        runnable = self.by_shapes.get(shapes, self.runnable)
        with working(tract.TractError):
            return [to_array(tensor) for tensor in runnable.run(inputs)]


prepare = Prepared
