"""ONNX Runtime, for models with external data only."""

import os

import onnxruntime


class Prepared:
    def __init__(self, model, data_folder=None):
        if not any(weight.external_data for weight in model.graph.initializer):
            raise NotImplementedError("it has no external data")
        self.names = [port.name for port in model.graph.input]
        self.session = onnxruntime.InferenceSession(os.path.join(data_folder, "model.onnx"))

    def run(self, inputs):
        return self.session.run(None, dict(zip(self.names, inputs, strict=True)))


prepare = Prepared
