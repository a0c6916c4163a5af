# Div. Divisors keep away from zero.

- name: div
  op: Div
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs:
    a: {shape: [3, n]}
    b: {shape: [3, n], fill: {choice: [-3, -1.5, -0.7, -0.3, 0.4, 0.9, 1.3, 2.7]}}

- name: div_broadcast
  op: Div
  seed: 1
  dims: {m: [1, 3], n: [1, 17]}
  inputs:
    a: {shape: [2, m, 1, 17]}
    b: {shape: [3, 5, n], fill: {choice: [-3, -1.5, -0.7, -0.3, 0.4, 0.9, 1.3, 2.7]}}

- name: div_scalar_left
  op: Div
  seed: 1
  inputs:
    a: {shape: []}
    b: {shape: [5, 13], fill: {choice: [-3, -1.5, -0.7, -0.3, 0.4, 0.9, 1.3, 2.7]}}

- name: div_scalar_right
  op: Div
  seed: 1
  inputs:
    a: {shape: [5, 13]}
    b: {shape: [], fill: {choice: [-3, -1.5, -0.7, -0.3, 0.4, 0.9, 1.3, 2.7]}}

- name: div_special_values
  op: Div
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[.nan], [.inf], [-.inf], [0], [-0.0], [1], [-2.5], [1e30]]}
    b: {values: [.nan, .inf, -.inf, 0, -0.0, 1, -2.5, 1e30]}

- name: div_opset6_axis
  op: Div
  seed: 1
  opset: 6
  attributes: {broadcast: 1, axis: 1}
  inputs:
    a: {shape: [2, 3, 3]}
    b: {shape: [3], fill: {choice: [-3, -1.5, -0.7, -0.3, 0.4, 0.9, 1.3, 2.7]}}

- name: div_int32_truncates
  op: Div
  seed: 1
  inputs:
    a: {shape: [67], dtype: int32, fill: {integers: [-99, 99]}}
    b: {shape: [67], dtype: int32, fill: {choice: [-7, -2, -1, 1, 3, 16]}}

- name: div_int64
  op: Div
  seed: 1
  inputs:
    a: {shape: [67], dtype: int64, fill: {integers: [-2305843009213693952, 2305843009213693952]}}
    b: {shape: [67], dtype: int64, fill: {choice: [-4294967297, -3, 1, 7, 2147483648]}}

- name: div_uint8
  op: Div
  seed: 1
  inputs:
    a: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}
    b: {shape: [67], dtype: uint8, fill: {integers: [1, 255]}}
