# Trilu, with diagonals inside and outside the matrix.

- name: trilu
  op: Trilu
  seed: 1
  sweep: {upper: [0, 1]}
  dims: {k: [-7, -2, 3, 20]}
  inputs:
    x: {shape: [2, 5, 17]}
    k: {values: k}

- name: trilu_main_diagonal
  op: Trilu
  seed: 1
  dtypes: [float32, float16, bfloat16]
  dims: {n: [0, 1, 9]}
  inputs:
    x: {shape: [33, n]}

# A kernel that multiplies by a mask leaves NaN where zeros are due.
- name: trilu_special_values
  op: Trilu
  seed: 1
  attributes: {upper: 0}
  inputs:
    x: {shape: [9, 9], fill: {choice: [.nan, .inf, -.inf, -0.0, 0, 1.5, -2.25]}}

- name: trilu_int64
  op: Trilu
  seed: 1
  inputs:
    x: {shape: [4, 3], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
    k: {values: -1}
