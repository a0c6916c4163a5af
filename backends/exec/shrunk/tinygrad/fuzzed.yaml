# What `gradgate fuzz` found; docs/reference/runtime-faults.md describes each fault.

- name: arg_min_unsigned
  opset: 22
  op: ArgMin
  attributes: {axis: 1}
  inputs:
    data: {dtype: uint8, values: [[1, 4, 2], [2, 4, 1], [2, 2, 0]]}
  requires_grad: []

- name: conv_integer_strides
  opset: 22
  op: ConvInteger
  attributes: {auto_pad: "SAME_UPPER", strides: [3]}
  inputs:
    x: {dtype: uint8, values: [[[2, 1, 0], [3, 0, 3], [2, 0, 2]], [[2, 2, 4], [0, 4, 2], [0, 0, 4]], [[1, 4, 0], [3, 3, 1], [1, 0, 0]]]}
    w: {dtype: uint8, values: [[[2, 3], [3, 2], [3, 2]]]}
  requires_grad: []

- name: greater_or_equal_nan
  opset: 22
  op: GreaterOrEqual
  inputs:
    A: {values: [.nan]}
    B: {values: [1]}
  requires_grad: []

- name: rms_normalization_type
  opset: 23
  op: RMSNormalization
  inputs:
    X: {dtype: float16, values: [-0.4]}
    scale: {dtype: float16, values: [-0.7]}
  requires_grad: []

- name: reduce_log_sum_exp_half
  opset: 22
  op: ReduceLogSumExp
  inputs:
    data: {dtype: float16, values: [20, -3, 7]}
  parameters:
    axes: {dtype: int64, values: [0]}
  requires_grad: []

- name: eye_like_diagonal
  opset: 22
  op: EyeLike
  attributes: {k: 1}
  inputs:
    input: {values: [[0.4], [-0.8], [-0.009]]}
  requires_grad: []

- name: mat_mul_integer_one_zero_point
  opset: 22
  op: MatMulInteger
  inputs:
    A: {dtype: uint8, values: [[4]]}
    B: {dtype: uint8, values: [[4]]}
    a_zero_point: null
    b_zero_point: {dtype: uint8, values: 0}
  requires_grad: []

- name: top_k_opset7
  opset: 7
  op: TopK
  attributes: {k: 1}
  inputs:
    X: {values: [0.5]}
  outputs: 2
  requires_grad: []
