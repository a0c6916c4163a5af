# Det.

- name: det_stack
  op: Det
  seed: 1
  dims: {n: [1, 2, 3, 5]}
  inputs: {x: {shape: [2, 3, n, n]}}

- name: det_large
  op: Det
  seed: 1
  opset: 11
  inputs: {x: {shape: [3, 11, 11], fill: {normal: [0, 0.5]}}}

- name: det_zero_pivot
  op: Det
  seed: 1
  inputs: {x: {values: [[0.0, 2, 1], [0, 0, -3], [1.5, 1, 0]]}}

# A singular matrix has cofactors, though it has no inverse.
- name: det_singular
  op: Det
  seed: 1
  inputs: {x: {values: [[[0.0, 1, 2], [0, 3, 5], [0, -1, 1]], [[2, 0, 1], [1, 3, 0], [0, 1, 1]]]}}

- name: det_no_matrices
  op: Det
  seed: 1
  inputs: {x: {shape: [0, 3, 3]}}
