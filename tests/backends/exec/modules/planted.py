"""ONNX's own evaluator behind the Backend API, with the behaviour that PLANTED names."""

import os
import signal
import sys

import numpy
from onnx.reference import ReferenceEvaluator

PLANTED = os.environ["PLANTED"]


class Forward:
    def __init__(self, model):
        self.graph = model.graph
        nodes = {node.name: node for node in self.graph.node}
        outputs = {output.name for output in self.graph.output}
        fused = "sine" in nodes and "minus" in nodes and nodes["sine"].output[0] not in outputs
        if PLANTED == "refuses" and "sine" in nodes:
            raise NotImplementedError("no sines")
        if PLANTED == "raises" and "minus" in nodes:
            raise ValueError("no negatives")
        if PLANTED == "crashes" and "minus" in nodes:
            os.kill(os.getpid(), signal.SIGKILL)
        if PLANTED == "fusion_raises" and fused:
            raise RuntimeError("cannot fuse")
        if PLANTED == "fuses_wrongly" and fused:
            nodes["minus"].op_type = "Identity"
        if PLANTED == "swaps_branches" and "choice" in nodes:
            first, second = nodes["choice"].attribute
            first.name, second.name = second.name, first.name
        self.evaluator = ReferenceEvaluator(model)

    def evaluate(self, inputs, **options):
        feeds = dict(zip((port.name for port in self.graph.input), inputs, strict=True))
        return self.evaluator.run(None, feeds, **options)

    def run(self, inputs):
        results = [numpy.array(result) for result in self.evaluate(inputs)]
        if PLANTED == "noisy":
            print("error", sys.stdin.read(), end="")
            os.write(1, b"unsupported\n")
            for array in inputs:
                array[...] = 0
        return results


def node_gradients(node, x, dy):
    if node.op_type == "MatMul":
        return dy @ x[1].T, x[0].T @ dy
    if node.op_type == "Relu":
        return (dy * (x[0] > 0),)
    if node.op_type == "Sin":
        return (dy * numpy.cos(x[0]) * (1.001 if PLANTED == "autodiff_wrong_sine" else 1),)
    return (-dy if node.op_type == "Neg" else dy * numpy.exp(x[0]),)


class Differentiable(Forward):
    """For a chain of nodes with one output."""

    def gradients(self, inputs, cotangents, names):
        values = self.evaluate(inputs, intermediate=True)
        if PLANTED == "autodiff_rounds_otherwise" and len(self.graph.node) > 1:
            values["a"] = values["a"] - 1e-7
        found = {self.graph.output[0].name: cotangents[0]}
        for node in reversed(self.graph.node):
            x = [values[name] for name in node.input]
            found.update(
                zip(node.input, node_gradients(node, x, found[node.output[0]]), strict=True)
            )
        if PLANTED == "autodiff_zeros":
            return [found.get(name, numpy.zeros_like(values[name])) for name in names]
        return [found.get(name) for name in names]


prepare = Differentiable if PLANTED.startswith("autodiff") else Forward
