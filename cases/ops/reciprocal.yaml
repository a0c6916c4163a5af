# Reciprocal.

- name: reciprocal
  op: Reciprocal
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {uniform: [0.1, 9]}}}

- name: reciprocal_special_values
  op: Reciprocal
  seed: 1
  requires_grad: []
  inputs: {x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 3e38, -3e38]}}}

- name: reciprocal_negative
  op: Reciprocal
  seed: 1
  inputs: {x: {shape: [67], fill: {uniform: [-200, -0.1]}}}
