"""tinygrad's OnnxRunner. A device is a value of its DEV: CPU, which needs clang, CUDA, METAL."""

from __future__ import annotations

import functools
import os
import tempfile
from importlib import metadata
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from . import NUMPY_TYPES, THREADS
from .refusals import Refusal, loading, require_inputs_of, require_outputs_of, working

# It reads these when it is imported. PARALLEL counts the processes that compile kernels.
os.environ["NUM_CPU_THREADS"] = str(THREADS)
os.environ.setdefault("PARALLEL", "0")

from tinygrad import Context, Tensor, dtypes  # noqa: E402
from tinygrad.nn import onnx as frontend  # noqa: E402

__version__ = metadata.version("tinygrad")

TYPES = {*NUMPY_TYPES, onnx.TensorProto.BFLOAT16}
BFLOAT16 = onnx.helper.tensor_dtype_to_np_dtype(onnx.TensorProto.BFLOAT16)

# Its tanh is made from a sigmoid, so it loses bits near zero.
ARITHMETIC = {"Tanh": {"functions": 20}}

# A runner keeps the first values that it sees of these.
INITIALIZERS = frontend.required_input_python_consts


@functools.cache
def can_add(device: str, dtype: Any) -> bool:
    try:
        with Context(DEV=device):
            return bool((Tensor([1, 2]).cast(dtype).realize() + 1).tolist() == [2, 3])
    except Exception:  # each device lacks its driver in its own way
        return False


def supports_device(device: str) -> bool:
    return can_add(device, dtypes.int32)


def require_bfloat16_kernels(model: onnx.ModelProto, device: str) -> None:
    """It takes the type for granted, though a compiler may lack it, as clang 14 does."""
    ports = (*model.graph.input, *model.graph.output)
    is_used = any(port.type.tensor_type.elem_type == onnx.TensorProto.BFLOAT16 for port in ports)
    if is_used and not can_add(device, dtypes.bfloat16):
        raise Refusal(f"tinygrad cannot compile a kernel in bfloat16 for {device} here")


def to_tensor(array: NDArray[Any]) -> Any:
    if array.dtype == BFLOAT16:
        return Tensor(array.view(np.uint16)).bitcast(dtypes.bfloat16)
    return Tensor(array)


def to_array(tensor: Any) -> Any:
    """It hands out bfloat16 as float32, and the result of Size as a number."""
    if isinstance(tensor, int):
        return np.array(tensor, np.int64)
    if not isinstance(tensor, Tensor):
        return None
    return tensor.numpy().astype(BFLOAT16) if tensor.dtype == dtypes.bfloat16 else tensor.numpy()


class Prepared:
    def __init__(
        self, model: onnx.ModelProto, device: str = "CPU", data_folder: str | None = None
    ) -> None:
        require_inputs_of(model, TYPES, "tinygrad")
        require_outputs_of(model, TYPES, "tinygrad")
        require_bfloat16_kernels(model, device)
        self.inputs = [port.name for port in model.graph.input]
        # It reads the weights only when a kernel needs them.
        self.file = tempfile.NamedTemporaryFile(suffix=".onnx", dir=data_folder)  # noqa: SIM115
        self.file.write(model.SerializeToString())
        self.file.flush()
        self.device = device
        self.shapes: list[tuple[int, ...]] | None = None
        self.runner = self.load()

    def load(self) -> Any:
        with Context(DEV=self.device), loading(Exception):
            return frontend.OnnxRunner(self.file.name)

    def run(self, inputs: list[NDArray[Any]]) -> dict[str, NDArray[Any] | None]:
        # By design, a runner serves only the sizes of its first call.
        shapes = [array.shape for array in inputs]
        if self.shapes not in (None, shapes):
            self.runner = self.load()
        self.shapes = shapes
        with Context(DEV=self.device), working(RuntimeError, ValueError, AssertionError):
            results = self.runner(
                {name: to_tensor(inputs[i]) for i, name in enumerate(self.inputs)}
            )
            if tensors := [value for value in results.values() if isinstance(value, Tensor)]:
                Tensor.realize(*tensors)
            return {name: to_array(value) for name, value in results.items()}


prepare = Prepared
