# Swish.

- name: swish
  op: Swish
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: swish_special_values
  op: Swish
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: swish_near_zero
  op: Swish
  seed: 1
  inputs: {x: {shape: [67], fill: {normal: [0, 0.001]}}}

- name: swish_tails
  op: Swish
  seed: 1
  inputs: {x: {shape: [131], fill: {uniform: [-20, 20]}}}

- name: swish_large
  op: Swish
  seed: 1
  inputs: {x: {shape: [67], fill: {choice: [-60000, -700, -100, -89, 1, 89, 100, 700, 60000]}}}

- name: swish_alpha
  op: Swish
  seed: 1
  sweep: {alpha: [-0.5, 1.702]}
  inputs: {x: {shape: [67], fill: {normal: [0, 2]}}}
