# Relu.

- name: relu
  op: Relu
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: relu_special_values
  op: Relu
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: relu_scalar
  op: Relu
  seed: 1
  inputs: {x: {shape: []}}

- name: relu_at_kink
  op: Relu
  seed: 1
  inputs: {x: {shape: [67], fill: {integers: [-1, 1]}}}

- name: relu_near_kink
  op: Relu
  seed: 1
  inputs: {x: {shape: [67], fill: {normal: [0, 0.001]}}}

- name: relu_int32
  op: Relu
  seed: 1
  inputs: {x: {shape: [67], dtype: int32}}

- name: relu_opset6
  op: Relu
  seed: 1
  opset: 6
  inputs: {x: {shape: [67]}}
