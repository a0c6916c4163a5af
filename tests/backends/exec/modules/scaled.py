"""ONNX Runtime, with the result of the node that SCALED_NODE names scaled by 1.01."""

import os

import onnxruntime.backend
from onnx import helper


def prepare(model):
    nodes = model.graph.node
    for position, node in enumerate(nodes):
        if node.name == os.environ["SCALED_NODE"]:
            result, node.output[0] = node.output[0], "unscaled"
            nodes.insert(position + 1, helper.make_node("Mul", ["unscaled", "factor"], [result]))
            nodes.insert(0, helper.make_node("Constant", [], ["factor"], value_float=1.01))
            break
    return onnxruntime.backend.prepare(model)
