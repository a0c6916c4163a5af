# LpNormalization.

- name: lp_normalization_axis
  op: LpNormalization
  seed: 1
  opset: 18
  sweep: {axis: [0, -2], p: [1, 2]}
  inputs: {x: {shape: [3, 5, 7]}}

- name: lp_normalization_rows
  op: LpNormalization
  seed: 1
  dims: {n: [2, 33, 1025]}
  inputs: {x: {shape: [3, n]}}

- name: lp_normalization_kink
  op: LpNormalization
  seed: 1
  opset: 18
  attributes: {p: 1}
  inputs: {x: {values: [[0.0, 2, -1], [3, 0, 0]]}}

- name: lp_normalization_zero_norm
  op: LpNormalization
  seed: 1
  opset: 18
  sweep: {p: [1, 2]}
  requires_grad: []
  inputs: {x: {values: [[0.0, 0, 0], [3, 0, -4]]}}

# The squares are beyond float16.
- name: lp_normalization_large_squares
  op: LpNormalization
  seed: 1
  opset: 18
  dtypes: [float32, float16]
  inputs: {x: {shape: [3, 33], fill: {normal: [0, 3000]}}}

- name: lp_normalization_no_rows
  op: LpNormalization
  seed: 1
  opset: 18
  inputs: {x: {shape: [0, 3]}}
