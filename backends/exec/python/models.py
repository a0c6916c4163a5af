"""Serves a module or a class that has ONNX's Backend API: the graph-level end of protocol.c."""

from __future__ import annotations

import inspect
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import gradgate_initializers as initializers  # type: ignore[import-not-found]
import numpy as np
import onnx


class Reply(Exception):
    """Ends a request with this word. A traceback would show only this file."""

    is_plain = True

    def __init__(self, word: str, text: str) -> None:
        super().__init__(text)
        self.word = word


def read_tensor(path: Path) -> Any:
    # A copy, since the module may write into what it is given.
    return onnx.numpy_helper.to_array(onnx.load_tensor(str(path))).copy()


def write_tensor(path: Path, name: str, value: Any) -> None:
    if isinstance(value, list):
        raise Reply("unsupported", f"'{name}' is a sequence, not a tensor")
    path.write_bytes(onnx.numpy_helper.from_array(np.asarray(value)).SerializeToString())


def numbered(folder: Path, stem: str) -> list[Path]:
    paths: list[Path] = []
    while (path := folder / f"{stem}_{len(paths)}.pb").exists():
        paths.append(path)
    return paths


def write_results(folder: Path, stem: str, names: list[str], results: Any) -> None:
    """Takes a list in the order of the names, a mapping from them, or a lone array."""
    if isinstance(results, Mapping):
        results = [results.get(name) for name in names]
    elif results is None:
        results = []
    elif not isinstance(results, Sequence):
        results = [results]
    if len(results) != len(names):
        raise Reply("error", f"the module returned {len(results)} arrays, not {len(names)}")
    for index, name in enumerate(names):
        if results[index] is not None:
            write_tensor(folder / f"{stem}_{index}.pb", name, results[index])


class Session:
    """A model that has inputs to bake in is prepared at its first run, and when they change."""

    def __init__(self, server: Server, folder: Path) -> None:
        self.server = server
        self.folder = folder
        model = self.load()
        self.inputs = [port.name for port in model.graph.input]
        self.outputs = [port.name for port in model.graph.output]
        self.wished = initializers.wished_inputs(model, server.wishes)
        self.fingerprint: object = None
        self.prepared = None if self.wished else server.prepare(model, self.folder)

    def load(self) -> onnx.ModelProto:
        return onnx.load(str(self.folder / "model.onnx"), load_external_data=False)

    def has_gradients(self) -> bool:
        owner = self.server.backend.prepare if self.wished else self.prepared
        return callable(getattr(owner, "gradients", None))

    def ready(self) -> tuple[Any, list[Any]]:
        """What the backend has prepared, and the inputs that are left for it."""
        arrays = [read_tensor(path) for path in numbered(self.folder, "input")]
        given = {name: arrays[index] for index, name in enumerate(self.inputs)}
        baked = {name: given.pop(name) for name in self.inputs if name in self.wished}
        if baked and (fingerprint := initializers.fingerprint(baked)) != self.fingerprint:
            model = self.load()
            initializers.bake(model, baked)
            self.prepared = self.server.prepare(model, self.folder)
            self.fingerprint = fingerprint
        return self.prepared, list(given.values())

    def run(self) -> None:
        prepared, inputs = self.ready()
        write_results(self.folder, "output", self.outputs, prepared.run(inputs))

    def gradients(self) -> None:
        prepared, inputs = self.ready()
        names = [onnx.load_tensor(str(path)).name for path in numbered(self.folder, "wanted")]
        paths = [self.folder / f"output_grad_{index}.pb" for index in range(len(self.outputs))]
        cotangents = [read_tensor(path) if path.exists() else None for path in paths]
        write_results(self.folder, "grad", names, prepared.gradients(inputs, cotangents, names))


def parameters_of(function: Any) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:  # it is compiled
        return {}


def device_argument(function: Any, chosen: str | None) -> dict[str, str]:
    """Unless the user has chosen one, a default stands. ONNX's own is "CPU"."""
    parameters = parameters_of(function)
    named = parameters.get("device")
    if chosen is None:
        return {"device": "CPU"} if named and named.default is named.empty else {}
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    return {"device": chosen} if named or takes_any else {}


class Server:
    def __init__(self, backend: Any, module: Any, device: str | None) -> None:
        """`backend` is the module, or an instance of its class."""
        self.backend = backend
        self.module = module
        self.chosen = device
        self.wishes = self.setting("INITIALIZERS", {})
        self.sessions: dict[str, Session] = {}
        if device is not None and not device_argument(backend.prepare, device):
            raise Reply("error", f"device={device}: its `prepare` has no parameter `device`")
        named = parameters_of(backend.prepare).get("device")
        default = named.default if named and isinstance(named.default, str) else None
        self.device = device or default
        supports = getattr(backend, "supports_device", None)
        if self.device and supports and not supports(self.device):
            raise Reply("unavailable", f"it has no device '{self.device}' that works here")

    def setting(self, name: str, default: Any) -> Any:
        return getattr(self.backend, name, getattr(self.module, name, default))

    def greeting(self) -> list[tuple[str, str]]:
        declared = self.setting("ARITHMETIC", {})
        if not isinstance(declared, Mapping):
            declared = {"*": declared}
        lines = [
            ("arithmetic", f"{op} {how if isinstance(how, str) else json.dumps(how)}")
            for op, how in declared.items()
        ]
        if self.setting("RECOVERS", True):
            lines.append(("recovers", ""))
        if "data_folder" in parameters_of(self.backend.prepare):
            lines.append(("external-data", ""))
        return [*lines, ("ok", "")]

    def prepare(self, model: onnx.ModelProto, folder: Path) -> Any:
        fits = getattr(self.backend, "is_compatible", None)
        if fits and fits(model, **device_argument(fits, self.chosen)) is False:
            raise Reply("unsupported", "the module's is_compatible refused the model")
        arguments = device_argument(self.backend.prepare, self.chosen)
        if (folder / "model.onnx.data").exists():
            arguments["data_folder"] = str(folder)
        return self.backend.prepare(model, **arguments)

    def serve(self, verb: str, folder: str) -> str:
        """Returns what follows "ok" in the reply."""
        if verb == "prepare":
            self.sessions[folder] = Session(self, Path(folder))
            return "gradients" if self.sessions[folder].has_gradients() else ""
        if verb == "run":
            self.sessions[folder].run()
        elif verb == "gradients":
            self.sessions[folder].gradients()
        elif verb == "release":
            del self.sessions[folder]
        else:
            raise Reply("error", f"there is no request '{verb}'")
        return ""
