"""Convolutions and pooling."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from gradgate.node import Node

from .table import operator, output_of, require


@dataclass
class Window:
    """Each list has an entry for each spatial axis."""

    kernel: list[int]
    strides: list[int]
    dilations: list[int]
    before: list[int]
    after: list[int]

    def extent(self, axis: int) -> int:
        return (self.kernel[axis] - 1) * self.dilations[axis] + 1

    def suits_pooling(self) -> bool:
        """PyTorch's pooling pads both sides alike, and by at most half of the kernel."""
        halves = [size // 2 for size in self.kernel]
        return self.before == self.after and all(map(int.__le__, self.before, halves))

    def padded(self, x: Tensor, value: float) -> Tensor:
        sides = [(self.before[i], self.after[i]) for i in reversed(range(len(self.kernel)))]
        return functional.pad(x, [size for pair in sides for size in pair], value=value)


def window_of(x: Tensor, kernel: Sequence[int], given: dict[str, Any]) -> Window:
    rank = len(kernel)
    require(rank <= 3 and all(x.shape[1:]))
    pads = list(given.get("pads", [0] * 2 * rank))
    strides, dilations = (list(given.get(key, [1] * rank)) for key in ("strides", "dilations"))
    window = Window(list(kernel), strides, dilations, pads[:rank], pads[rank:])
    for axis in range(rank if given["auto_pad"].startswith("SAME") else 0):
        size, stride = x.shape[2 + axis], strides[axis]
        total = max((math.ceil(size / stride) - 1) * stride + window.extent(axis) - size, 0)
        window.before[axis] = (total + (given["auto_pad"] == "SAME_LOWER")) // 2
        window.after[axis] = total - window.before[axis]
    return window


def kernel_for(name: str, x: Tensor) -> Any:
    return getattr(functional, f"{name}{x.ndim - 2}d")


@operator("Conv")
def convolution(x: Tensor, w: Tensor, b: Tensor | None = None, **given: Any) -> Any:
    require(w.shape[0])
    window = window_of(x, w.shape[2:], given)
    is_even = window.before == window.after
    x, padding = (x, window.before) if is_even else (window.padded(x, 0), 0)
    return kernel_for("conv", x)(x, w, b, window.strides, padding, window.dilations, given["group"])


@operator("ConvTranspose")
def transposed_convolution(x: Tensor, w: Tensor, b: Tensor | None = None, **given: Any) -> Any:
    require(given["auto_pad"] in ("NOTSET", "VALID") and "output_shape" not in given and w.numel())
    window = window_of(x, w.shape[2:], given)
    require(window.before == window.after)
    extra = given.get("output_padding", 0)
    return kernel_for("conv_transpose", x)(
        x, w, b, window.strides, window.before, extra, given["group"], window.dilations
    )


def max_pool_of_padded(x: Tensor, window: Window) -> Tensor:
    """Where a window is all -inf, its first cell wins, so that no gradient is lost to a pad."""
    pool, geometry = kernel_for("max_pool", x), (window.kernel, window.strides, 0, window.dilations)
    padded = window.padded(x, -math.inf)
    y = pool(padded, *geometry)
    _, first = pool(window.padded(torch.zeros_like(x), -math.inf), *geometry, return_indices=True)
    return torch.where(y == -math.inf, padded.flatten(2).gather(2, first.flatten(2)).view_as(y), y)


@operator("MaxPool", floating=True)
def max_pool(x: Tensor, *, node: Node, **given: Any) -> Any:
    window = window_of(x, given["kernel_shape"], given)
    ceil_mode = bool(given.get("ceil_mode")) and given["auto_pad"] == "NOTSET"
    if not window.suits_pooling():
        require(not ceil_mode and not any(node.outputs[1:]))
        return max_pool_of_padded(x, window)
    geometry = (window.kernel, window.strides, window.before, window.dilations)
    y, within = kernel_for("max_pool", x)(x, *geometry, ceil_mode, return_indices=True)
    require(not given.get("storage_order") or not any(node.outputs[1:]))
    # PyTorch counts within each channel, and ONNX over the whole tensor.
    channels = torch.arange(x.shape[0] * x.shape[1]).reshape(*x.shape[:2], *[1] * (x.ndim - 2))
    return y, within + channels * math.prod(x.shape[2:])


@operator("AveragePool")
def average_pool(x: Tensor, **given: Any) -> Any:
    window = window_of(x, given["kernel_shape"], given)
    ceil_mode = bool(given.get("ceil_mode")) and given["auto_pad"] == "NOTSET"
    counts_padding = bool(given.get("count_include_pad"))
    require(set(window.dilations) == {1})
    padding: list[int] | int = window.before
    if not window.suits_pooling():
        require(counts_padding and not ceil_mode)
        x, padding = window.padded(x, 0), 0
    pool = kernel_for("avg_pool", x)
    return pool(x, window.kernel, window.strides, padding, ceil_mode, counts_padding)


@operator("GlobalAveragePool")
def global_average_pool(x: Tensor, *, node: Node) -> Tensor:
    return x[..., None].flatten(2).mean(2).reshape(output_of(node).shape)


@operator("GlobalMaxPool")
def global_max_pool(x: Tensor, *, node: Node) -> Any:
    require(all(x.shape[1:]))
    pooled = functional.adaptive_max_pool1d(x[..., None].flatten(2), 1)
    return pooled.reshape(output_of(node).shape)
