# Mul.

- name: mul
  op: Mul
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {a: {shape: [3, n]}, b: {shape: [3, n]}}

- name: mul_broadcast
  op: Mul
  seed: 1
  dims: {m: [1, 3], n: [1, 17]}
  inputs: {a: {shape: [2, m, 1, 17]}, b: {shape: [3, 5, n]}}

- name: mul_scalar_left
  op: Mul
  seed: 1
  inputs: {a: {shape: []}, b: {shape: [5, 13]}}

- name: mul_scalar_right
  op: Mul
  seed: 1
  inputs: {a: {shape: [5, 13]}, b: {shape: []}}

- name: mul_special_values
  op: Mul
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[.nan], [.inf], [-.inf], [0], [-0.0], [1], [-2.5], [1e-40], [3e38]]}
    b: {values: [.nan, .inf, -.inf, 0, -0.0, 1, -2.5, 1e-40, 3e38]}

- name: mul_opset6_axis
  op: Mul
  seed: 1
  opset: 6
  attributes: {broadcast: 1, axis: 1}
  inputs: {a: {shape: [2, 3, 3]}, b: {shape: [3]}}

- name: mul_zero_factors
  op: Mul
  seed: 1
  inputs: {a: {shape: [67], fill: {integers: [-2, 2]}}, b: {shape: [67], fill: {integers: [-2, 2]}}}

- name: mul_int64
  op: Mul
  seed: 1
  inputs:
    a: {shape: [67], dtype: int64, fill: {integers: [-2147483648, 2147483648]}}
    b: {shape: [67], dtype: int64, fill: {integers: [-2147483648, 2147483648]}}

- name: mul_uint8_wraps
  op: Mul
  seed: 1
  inputs:
    a: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}
    b: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}
