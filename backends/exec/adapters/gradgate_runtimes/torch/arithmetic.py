"""Arithmetic, comparisons, logic and casts, element by element."""

from __future__ import annotations

import functools
from typing import Any

import torch
from torch import Tensor

from gradgate.node import Node

from .table import binary, operator, output_of, require, unary
from .tensors import TYPES

for name in [
    *["Acos", "Acosh", "Asin", "Asinh", "Atan", "Atanh", "Cos", "Cosh", "Sin", "Sinh", "Tan"],
    *["Tanh", "Erf", "Exp", "Log", "Reciprocal", "Sqrt", "Ceil", "Floor", "Round", "IsNaN"],
]:
    unary(name, getattr(torch, name.lower()), floating=True)

unary("Abs", torch.abs)
unary("Neg", torch.neg)
unary("Sign", torch.sign)
unary("Not", torch.logical_not)
unary("BitwiseNot", torch.bitwise_not)

binary("Add", torch.add)
binary("Sub", torch.sub)
binary("Mul", torch.mul)
binary("Equal", torch.eq)
binary("Greater", torch.gt)
binary("GreaterOrEqual", torch.ge)
binary("Less", torch.lt)
binary("LessOrEqual", torch.le)
binary("And", torch.logical_and)
binary("Or", torch.logical_or)
binary("Xor", torch.logical_xor)
binary("BitwiseAnd", torch.bitwise_and)
binary("BitwiseOr", torch.bitwise_or)
binary("BitwiseXor", torch.bitwise_xor)


@operator("Div")
def divide(a: Tensor, b: Tensor) -> Tensor:
    return torch.div(a, b, rounding_mode=None if a.is_floating_point() else "trunc")


@operator("Mod")
def modulo(a: Tensor, b: Tensor, *, fmod: int) -> Tensor:
    return torch.fmod(a, b) if fmod else torch.remainder(a, b)


@operator("Pow")
def power(x: Tensor, y: Tensor) -> Tensor:
    if x.dtype == y.dtype:
        return torch.pow(x, y)
    require(x.is_floating_point())
    return torch.pow(x.double(), y.double()).to(x.dtype)


@operator("Max")
def maximum(*terms: Tensor) -> Tensor:
    return functools.reduce(torch.maximum, terms)


@operator("Min")
def minimum(*terms: Tensor) -> Tensor:
    return functools.reduce(torch.minimum, terms)


@operator("Sum", composed=True)
def total(*terms: Tensor) -> Tensor:
    return functools.reduce(torch.add, terms)


@operator("Mean", composed=True)
def mean(*terms: Tensor) -> Tensor:
    return total(*terms) / len(terms)


@operator("Clip")
def clip(x: Tensor, min: Any = None, max: Any = None) -> Tensor:
    # PyTorch refuses a number beyond a half type, as the defaults before opset 11 are.
    min, max = (x.new_tensor(n).item() if isinstance(n, float) else n for n in (min, max))
    return x if min is None and max is None else torch.clamp(x, min, max)


@operator("Where")
def where(condition: Tensor, a: Tensor, b: Tensor) -> Tensor:
    return torch.where(condition, a, b)


@operator("IsInf")
def is_infinite(x: Tensor, *, detect_negative: int, detect_positive: int) -> Tensor:
    return (x.isneginf() & bool(detect_negative)) | (x.isposinf() & bool(detect_positive))


# `saturate` and `round_mode` concern only the float8 types.
@operator("Cast")
def cast(
    x: Tensor, *, to: int | str, saturate: int = 1, round_mode: str = "up", node: Node
) -> Tensor:
    return x.to(TYPES[output_of(node).dtype.name])


@operator("CastLike")
def cast_like(x: Tensor, like: Tensor, *, saturate: int = 1, round_mode: str = "up") -> Tensor:
    return x.to(like.dtype)
