# Floor, Ceil and Round.

- name: floor
  op: Floor
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 5]}}}

- name: floor_special_values
  op: Floor
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: floor_halves
  op: Floor
  seed: 1
  inputs: {x: {shape: [67], fill: {choice: [-2.5, -2, -1.5, -0.5, 0, 0.5, 1, 1.5, 2.5, 3.5]}}}

- name: floor_hard_values
  op: Floor
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [67], fill: {choice: [0.49999997, -0.49999997, 8388607.5, 8388609, -8388609, 5e9]}}

- name: ceil
  op: Ceil
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 5]}}}

- name: ceil_special_values
  op: Ceil
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: ceil_halves
  op: Ceil
  seed: 1
  inputs: {x: {shape: [67], fill: {choice: [-2.5, -2, -1.5, -0.5, 0, 0.5, 1, 1.5, 2.5, 3.5]}}}

- name: ceil_hard_values
  op: Ceil
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [67], fill: {choice: [0.49999997, -0.49999997, 8388607.5, 8388609, -8388609, 5e9]}}

- name: round
  op: Round
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 5]}}}

- name: round_special_values
  op: Round
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: round_halves
  op: Round
  seed: 1
  inputs: {x: {shape: [67], fill: {choice: [-2.5, -2, -1.5, -0.5, 0, 0.5, 1, 1.5, 2.5, 3.5]}}}

- name: round_hard_values
  op: Round
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [67], fill: {choice: [0.49999997, -0.49999997, 8388607.5, 8388609, -8388609, 5e9]}}
