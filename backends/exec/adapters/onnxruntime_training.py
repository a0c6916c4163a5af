"""ONNX's Backend API for PyPI's onnxruntime-training-cpu, with its own automatic differentiation.

gradgate run CASES -b python:module=onnxruntime_training.py,python=VENV/bin/python
"""

from __future__ import annotations

import os
from typing import Any

import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from onnxruntime.capi import _pybind_state as native

if not hasattr(native, "GradientGraphBuilder"):
    raise ImportError("this onnxruntime cannot train: install onnxruntime-training-cpu instead")

__version__ = onnxruntime.__version__
LOSS = "gradgate/loss"
Array = NDArray[Any]

# Every error also comes back as an exception.
onnxruntime.set_default_logger_severity(4)


def open_session(model: bytes) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("GRADGATE_THREADS", "0"))
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def add_input(graph: onnx.GraphProto, feeds: dict[str, Array], name: str, value: Array) -> None:
    kind = helper.np_dtype_to_tensor_dtype(value.dtype)
    graph.input.append(helper.make_tensor_value_info(name, kind, value.shape))
    feeds[name] = value


def lift_parameters(graph: onnx.GraphProto, feeds: dict[str, Array], names: list[str]) -> None:
    """Makes inputs of the parameters, or the optimiser would fold them into constants."""
    for tensor in [tensor for tensor in graph.initializer if tensor.name in names]:
        add_input(graph, feeds, tensor.name, numpy_helper.to_array(tensor))
        graph.initializer.remove(tensor)


def keep_statistics(graph: onnx.GraphProto) -> None:
    """Its gradient of LayerNormalization reads the two optional outputs."""
    for node in graph.node:
        if node.op_type == "LayerNormalization":
            given = [*node.output, "", ""][:3]
            del node.output[:]
            node.output.extend(name or f"{given[0]}/statistic{k}" for k, name in enumerate(given))


def add_loss(graph: onnx.GraphProto, feeds: dict[str, Array], seeds: dict[str, Array]) -> None:
    """It differentiates a scalar: here the sum of output * cotangent, whose gradient is wanted."""
    for index, (output, cotangent) in enumerate(seeds.items()):
        seed, product, term = (f"{LOSS}/{part}{index}" for part in ("seed", "product", "term"))
        add_input(graph, feeds, seed, cotangent)
        graph.node.append(helper.make_node("Mul", [output, seed], [product], product))
        graph.node.append(helper.make_node("ReduceSum", [product], [term], term, keepdims=0))
        if index:
            # It has no gradient for Sum.
            terms = [graph.node[-3].output[0], term]
            graph.node.append(helper.make_node("Add", terms, [f"{term}/sum"], f"{term}/sum"))
    graph.node[-1].output[0] = LOSS
    kind = helper.np_dtype_to_tensor_dtype(next(iter(seeds.values())).dtype)
    del graph.output[:]
    graph.output.append(helper.make_tensor_value_info(LOSS, kind, []))


def differentiate(model: onnx.ModelProto, names: set[str]) -> bytes:
    """The steps that its own generate_artifacts takes."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    optimised = native.get_optimized_model(model.SerializeToString(), names, options)
    builder = native.GradientGraphBuilder(optimised, {LOSS}, names, LOSS, options)
    builder.build()
    return bytes(builder.get_model())


class Prepared:
    def __init__(self, model: onnx.ModelProto) -> None:
        self.model = model
        for opset in model.opset_import:
            # Its last release stops at opset 21. Opset 22 only added bfloat16 to some operators.
            if not opset.domain and opset.version == 22:
                opset.version = 21
        try:
            self.session = open_session(model.SerializeToString())
        except (native.Fail, native.InvalidGraph, native.InvalidArgument) as refusal:
            raise NotImplementedError(refusal) from refusal

    def feeds(self, inputs: list[Array]) -> dict[str, Array]:
        return dict(zip((port.name for port in self.model.graph.input), inputs, strict=True))

    def run(self, inputs: list[Array]) -> list[Array]:
        return list(self.session.run(None, self.feeds(inputs)))

    def gradients(
        self, inputs: list[Array], cotangents: list[Array | None], names: list[str]
    ) -> list[Array | None]:
        model = onnx.ModelProto()
        model.CopyFrom(self.model)
        feeds = self.feeds(inputs)
        outputs = [output.name for output in model.graph.output]
        seeds = {
            name: seed for name, seed in zip(outputs, cotangents, strict=True) if seed is not None
        }
        lift_parameters(model.graph, feeds, names)
        keep_statistics(model.graph)
        add_loss(model.graph, feeds, seeds)
        # It refuses to be asked about a tensor that no node reads.
        read = {name for node in model.graph.node for name in node.input}
        try:
            session = open_session(differentiate(model, read.intersection(names)))
        except (RuntimeError, native.Fail, native.InvalidGraph) as refusal:
            raise NotImplementedError(refusal) from refusal
        results = session.run(None, {port.name: feeds[port.name] for port in session.get_inputs()})
        found = {
            port.name: value for port, value in zip(session.get_outputs(), results, strict=True)
        }
        return [found.get(f"{name}_grad") for name in names]


prepare = Prepared
