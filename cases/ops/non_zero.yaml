# NonZero.

- name: non_zero
  op: NonZero
  seed: 1
  dims: {n: [0, 1, 17]}
  inputs:
    x: {shape: [3, n, 5], fill: {integers: [-1, 1]}}

- name: non_zero_none
  op: NonZero
  seed: 1
  inputs:
    x: {shape: [3, 4], fill: 0}

- name: non_zero_special_values
  op: NonZero
  seed: 1
  inputs:
    x: {shape: [65], fill: {choice: [.nan, .inf, -.inf, -0.0, 0, 1.5, -2.25]}}

- name: non_zero_bool_opset9
  op: NonZero
  seed: 1
  opset: 9
  inputs:
    x: {shape: [7, 9], dtype: bool}

- name: non_zero_int64
  op: NonZero
  seed: 1
  inputs:
    x: {shape: [33], dtype: int64, fill: {choice: [0, 4294967296, -1]}}
