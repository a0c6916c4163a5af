# What `gradgate fuzz` found; docs/reference/runtime-faults.md describes each fault.

- name: constant_of_shape_type
  opset: 22
  op: ConstantOfShape
  inputs:
    input: {dtype: int64, values: [1]}
  requires_grad: []

- name: conv_transpose_output_shape
  opset: 22
  op: ConvTranspose
  attributes: {output_shape: [2], strides: [2]}
  inputs:
    X: {values: [[[-1, -0.6]]]}
    W: {values: [[[-0.3, -1]]]}
  requires_grad: []

- name: conv_float16
  opset: 22
  op: Conv
  inputs:
    X: {dtype: float16, values: [[[1.355, -0.4778]], [[-0.646, -0.0342]]]}
    W: {dtype: float16, values: [[[0.3774, -1.084]]]}
  requires_grad: []

- name: dft_default_axis
  opset: 22
  op: DFT
  inputs:
    input: {values: [[[[-0.1], [-1]]]]}
  requires_grad: []

- name: gru_clip
  opset: 22
  op: GRU
  attributes: {hidden_size: 1, clip: 0.5}
  inputs:
    X: {values: [[[-0.8]]]}
    W: {values: [[[1], [-0.9], [0.7]]]}
    R: {values: [[[-0.3], [0.3], [0.1]]]}
  outputs: 2
  requires_grad: []

- name: mod_broadcast
  opset: 22
  op: Mod
  attributes: {fmod: 1}
  inputs:
    A: {values: [[-2]]}
    B: {values: [[1], [0.9]]}
  requires_grad: []

- name: quantize_linear_output_dtype
  opset: 22
  op: QuantizeLinear
  attributes: {output_dtype: int8}
  inputs:
    x: {values: [-0.06]}
    y_scale: {values: 0.08}
  requires_grad: []

- name: range_float16
  opset: 27
  op: Range
  inputs:
    start: {dtype: float16, values: 2000}
  parameters:
    limit: {dtype: float16, values: 2056}
    delta: {dtype: float16, values: 1}
  requires_grad: []

- name: selu_defaults
  opset: 22
  op: Selu
  inputs:
    X: {dtype: float64, values: [0.3]}
  requires_grad: []

- name: slice_largest_step
  opset: 22
  op: Slice
  inputs:
    data: {values: [[0.6]]}
  parameters:
    starts: {dtype: int64, values: [0, 0]}
    ends: {dtype: int64, values: [1, 1]}
    axes: null
    steps: {dtype: int64, values: [9223372036854775807, 1]}
  requires_grad: []

- name: fused_conv_sub
  opset: 22
  inputs:
    x: {values: [[[[-0.8, -0.8]]]]}
  parameters:
    w: {values: [[[[0.7, -1]]]]}
    bias: {values: [[[0.7]]]}
  graph:
    - {op: Conv, inputs: [x, w], outputs: [y1], attributes: {group: 1, strides: [1, 1], pads: [0, 0, 0, 0]}}
    - {op: Sub, inputs: [bias, y1], outputs: [y2]}
  outputs: [y2]
  requires_grad: []

- name: gemm_beta_float64
  opset: 22
  op: Gemm
  attributes: {beta: 0.5}
  inputs:
    A: {dtype: float64, values: [[0.5]]}
    B: {dtype: float64, values: [[-1]]}
    C: {dtype: float64, values: [[-1]]}
  requires_grad: []

- name: equal_bool
  opset: 22
  op: Equal
  inputs:
    A: {dtype: bool, values: [1, 0, 1]}
    B: {dtype: bool, values: [1, 0, 1]}
  requires_grad: []

- name: is_nan_float64
  opset: 22
  op: IsNaN
  inputs:
    X: {dtype: float64, values: [2]}
  requires_grad: []

- name: reduce_unsigned
  opset: 22
  op: ReduceProd
  inputs:
    data: {dtype: uint32, values: [0]}
  parameters:
    axes: {dtype: int64, values: [0]}
  requires_grad: []
