# Gelu, in both forms.

- name: gelu
  op: Gelu
  seed: 1
  sweep: {approximate: [none, tanh]}
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: gelu_special_values
  op: Gelu
  seed: 1
  sweep: {approximate: [none, tanh]}
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: gelu_near_zero
  op: Gelu
  seed: 1
  sweep: {approximate: [none, tanh]}
  inputs: {x: {shape: [67], fill: {normal: [0, 0.001]}}}

- name: gelu_tails
  op: Gelu
  seed: 1
  sweep: {approximate: [none, tanh]}
  inputs: {x: {shape: [131], fill: {uniform: [-20, 20]}}}

- name: gelu_large
  op: Gelu
  seed: 1
  sweep: {approximate: [none, tanh]}
  inputs: {x: {shape: [67], fill: {choice: [-60000, -700, -100, -89, 1, 89, 100, 700, 60000]}}}

- name: gelu_scalar
  op: Gelu
  seed: 1
  inputs: {x: {shape: []}}
