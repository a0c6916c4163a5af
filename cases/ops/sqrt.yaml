# Sqrt.

- name: sqrt
  op: Sqrt
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {uniform: [0.01, 9]}}}

- name: sqrt_special_values
  op: Sqrt
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: sqrt_wide_range
  op: Sqrt
  seed: 1
  inputs: {x: {shape: [67], fill: {choice: [1e-4, 0.003, 2, 700, 60000]}}}
