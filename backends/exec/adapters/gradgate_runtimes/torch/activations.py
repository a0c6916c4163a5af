"""Activations, and the softmaxes."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from gradgate.node import Node

from .table import operator, require, unary

unary("Relu", torch.relu)
unary("Sigmoid", torch.sigmoid)
unary("HardSwish", functional.hardswish)
unary("Mish", functional.mish)


@operator("Softplus")
def softplus(x: Tensor) -> Tensor:
    # Above the threshold it returns x. The default, 20, is exact only in float32.
    return functional.softplus(x, threshold=40 if x.dtype == torch.float64 else 20)


@operator("Softsign", composed=True)
def softsign(x: Tensor) -> Tensor:
    return functional.softsign(x)


@operator("Gelu")
def gelu(x: Tensor, *, approximate: str) -> Tensor:
    return functional.gelu(x, approximate=approximate)


@operator("Swish")
def swish(x: Tensor, *, alpha: float) -> Tensor:
    require(alpha == 1)
    return functional.silu(x)


@operator("LeakyRelu")
def leaky_relu(x: Tensor, *, alpha: float) -> Tensor:
    return functional.leaky_relu(x, alpha)


@operator("PRelu", floating=True)
def parametric_relu(x: Tensor, slope: Tensor, *, node: Node) -> Any:
    if node.opset < 7 and slope.ndim == 1:  # one for each channel
        return functional.prelu(x, slope)
    return torch.ops.aten._prelu_kernel(x, slope)


@operator("Elu")
def elu(x: Tensor, *, alpha: float) -> Tensor:
    return functional.elu(x, alpha)


@operator("Celu")
def celu(x: Tensor, *, alpha: float) -> Tensor:
    return functional.celu(x, alpha)


@operator("Selu")
def selu(x: Tensor, *, alpha: float, gamma: float) -> Any:
    return torch.ops.aten.elu(x, alpha, gamma)


@operator("HardSigmoid", composed=True)
def hard_sigmoid(x: Tensor, *, alpha: float, beta: float) -> Tensor:
    return functional.hardtanh(alpha * x + beta, 0, 1)


@operator("ThresholdedRelu", composed=True)
def thresholded_relu(x: Tensor, *, alpha: float) -> Tensor:
    return torch.where(x > alpha, x, 0)


@operator("Dropout")
def dropout(
    x: Tensor,
    ratio: object = None,
    training_mode: Tensor | None = None,
    *,
    seed: int = 0,
    node: Node,
) -> tuple[Tensor, Tensor]:
    # A second draw, for the gradient, would differ from the first.
    require(training_mode is None or not training_mode.item())
    return x, torch.ones_like(x, dtype=x.dtype if node.opset < 10 else torch.bool)


def along(kernel: Callable[[Tensor, int], Tensor], x: Tensor, axis: int, opset: int) -> Tensor:
    """Before opset 13, all the axes from that one on count as one."""
    if opset >= 13:
        return kernel(x, axis)
    rows = x.reshape(math.prod(x.shape[:axis]), math.prod(x.shape[axis:]))
    return kernel(rows, 1).reshape(x.shape)


@operator("Softmax")
def softmax(x: Tensor, *, axis: int, node: Node) -> Tensor:
    return along(torch.softmax, x, axis, node.opset)


@operator("LogSoftmax")
def log_softmax(x: Tensor, *, axis: int, node: Node) -> Tensor:
    return along(torch.log_softmax, x, axis, node.opset)
