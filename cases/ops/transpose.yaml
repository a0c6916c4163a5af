# Transpose. Cycles of three axes tell a permutation from its inverse.

- name: transpose_matrix
  op: Transpose
  seed: 1
  dims: {m: [1, 33], n: [0, 17, 65]}
  inputs:
    x: {shape: [m, n]}

- name: transpose
  op: Transpose
  seed: 1
  sweep: {perm: [[0, 2, 1, 3], [0, 2, 3, 1], [3, 0, 1, 2], [0, 1, 2, 3]]}
  inputs:
    x: {shape: [2, 5, 3, 17]}

- name: transpose_cube
  op: Transpose
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {perm: [1, 2, 0]}
  inputs:
    x: {shape: [4, 4, 4]}

- name: transpose_rank6
  op: Transpose
  seed: 1
  attributes: {perm: [4, 2, 5, 0, 1, 3]}
  inputs:
    x: {shape: [2, 1, 3, 2, 1, 5]}

- name: transpose_special_values
  op: Transpose
  seed: 1
  inputs:
    x: {shape: [9, 17], fill: {choice: [.nan, .inf, -.inf, -0.0, 0, 1.5, -2.25]}}

- name: transpose_uint8_opset7
  op: Transpose
  seed: 1
  opset: 7
  inputs:
    x: {shape: [17, 3, 9], dtype: uint8, fill: {integers: [0, 255]}}

- name: transpose_int64
  op: Transpose
  seed: 1
  inputs:
    x: {shape: [5, 9], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
