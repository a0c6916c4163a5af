# Where.

- name: where
  op: Where
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs:
    condition: {shape: [3, n]}
    a: {shape: [3, n]}
    b: {shape: [3, n]}

- name: where_broadcast
  op: Where
  seed: 1
  inputs:
    condition: {shape: [5, 1]}
    a: {shape: [2, 1, 17]}
    b: {shape: [17]}

- name: where_wide_condition
  op: Where
  seed: 1
  inputs:
    condition: {shape: [2, 5, 17]}
    a: {shape: []}
    b: {shape: [5, 1]}

- name: where_scalar_condition
  op: Where
  seed: 1
  inputs:
    condition: {shape: []}
    a: {shape: [5, 13]}
    b: {shape: [13]}

# What is not chosen must leave no trace, even a NaN.
- name: where_special_values
  op: Where
  seed: 1
  requires_grad: []
  inputs:
    condition: {shape: [131]}
    a: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}
    b: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: where_int64
  op: Where
  seed: 1
  inputs:
    condition: {shape: [67]}
    a: {shape: [67], dtype: int64, fill: {integers: [-2305843009213693952, 2305843009213693952]}}
    b: {shape: [67], dtype: int64, fill: {integers: [-2305843009213693952, 2305843009213693952]}}

- name: where_bool
  op: Where
  seed: 1
  inputs:
    condition: {shape: [67]}
    a: {shape: [67], dtype: bool}
    b: {shape: [67], dtype: bool}
