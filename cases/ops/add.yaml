# Add and Sub.

- name: add
  op: Add
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {a: {shape: [3, n]}, b: {shape: [3, n]}}

- name: add_broadcast
  op: Add
  seed: 1
  dims: {m: [1, 3], n: [1, 17]}
  inputs: {a: {shape: [2, m, 1, 17]}, b: {shape: [3, 5, n]}}

- name: add_scalar_left
  op: Add
  seed: 1
  inputs: {a: {shape: []}, b: {shape: [5, 13]}}

- name: add_scalar_right
  op: Add
  seed: 1
  inputs: {a: {shape: [5, 13]}, b: {shape: []}}

- name: add_special_values
  op: Add
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[.nan], [.inf], [-.inf], [0], [-0.0], [1], [-2.5], [1e-40], [3e38]]}
    b: {values: [.nan, .inf, -.inf, 0, -0.0, 1, -2.5, 1e-40, 3e38]}

- name: add_opset6_axis
  op: Add
  seed: 1
  opset: 6
  attributes: {broadcast: 1, axis: 1}
  inputs: {a: {shape: [2, 3, 3]}, b: {shape: [3]}}

- name: add_int64
  op: Add
  seed: 1
  inputs:
    a: {shape: [67], dtype: int64, fill: {integers: [-2305843009213693952, 2305843009213693952]}}
    b: {shape: [67], dtype: int64, fill: {integers: [-2305843009213693952, 2305843009213693952]}}

- name: add_uint8_wraps
  op: Add
  seed: 1
  inputs:
    a: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}
    b: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}

- name: sub
  op: Sub
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {a: {shape: [3, n]}, b: {shape: [3, n]}}

- name: sub_broadcast
  op: Sub
  seed: 1
  dims: {m: [1, 3], n: [1, 17]}
  inputs: {a: {shape: [2, m, 1, 17]}, b: {shape: [3, 5, n]}}

- name: sub_scalar_left
  op: Sub
  seed: 1
  inputs: {a: {shape: []}, b: {shape: [5, 13]}}

- name: sub_scalar_right
  op: Sub
  seed: 1
  inputs: {a: {shape: [5, 13]}, b: {shape: []}}

- name: sub_special_values
  op: Sub
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[.nan], [.inf], [-.inf], [0], [-0.0], [1], [-2.5], [1e-40], [3e38]]}
    b: {values: [.nan, .inf, -.inf, 0, -0.0, 1, -2.5, 1e-40, 3e38]}

- name: sub_opset6_axis
  op: Sub
  seed: 1
  opset: 6
  attributes: {broadcast: 1, axis: 1}
  inputs: {a: {shape: [2, 3, 3]}, b: {shape: [3]}}

- name: sub_int64
  op: Sub
  seed: 1
  inputs:
    a: {shape: [67], dtype: int64, fill: {integers: [-2305843009213693952, 2305843009213693952]}}
    b: {shape: [67], dtype: int64, fill: {integers: [-2305843009213693952, 2305843009213693952]}}

- name: sub_uint8_wraps
  op: Sub
  seed: 1
  inputs:
    a: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}
    b: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}
