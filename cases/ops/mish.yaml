# Mish.

- name: mish
  op: Mish
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: mish_special_values
  op: Mish
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: mish_near_zero
  op: Mish
  seed: 1
  inputs: {x: {shape: [67], fill: {normal: [0, 0.001]}}}

- name: mish_tails
  op: Mish
  seed: 1
  inputs: {x: {shape: [131], fill: {uniform: [-20, 20]}}}

- name: mish_large
  op: Mish
  seed: 1
  inputs: {x: {shape: [67], fill: {choice: [-60000, -700, -100, -89, 1, 89, 100, 700, 60000]}}}
