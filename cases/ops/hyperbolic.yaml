# Sinh, Cosh, Tanh and their inverses.

- name: sinh
  op: Sinh
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {uniform: [-4, 4]}}}

- name: sinh_special_values
  op: Sinh
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: sinh_near_zero
  op: Sinh
  seed: 1
  inputs: {x: {shape: [67], fill: {normal: [0, 0.001]}}}

- name: sinh_near_overflow
  op: Sinh
  seed: 1
  requires_grad: []
  inputs: {x: {shape: [67], fill: {choice: [-89.25, -88, 60, 89, 89.25, 90]}}}

- name: cosh
  op: Cosh
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {uniform: [-4, 4]}}}

- name: cosh_special_values
  op: Cosh
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: cosh_near_zero
  op: Cosh
  seed: 1
  inputs: {x: {shape: [67], fill: {normal: [0, 0.001]}}}

- name: cosh_near_overflow
  op: Cosh
  seed: 1
  requires_grad: []
  inputs: {x: {shape: [67], fill: {choice: [-89.25, -88, 60, 89, 89.25, 90]}}}

- name: tanh
  op: Tanh
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: tanh_special_values
  op: Tanh
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: tanh_near_zero
  op: Tanh
  seed: 1
  inputs: {x: {shape: [67], fill: {normal: [0, 0.001]}}}

- name: tanh_tails
  op: Tanh
  seed: 1
  inputs: {x: {shape: [131], fill: {uniform: [-20, 20]}}}

- name: tanh_large
  op: Tanh
  seed: 1
  inputs: {x: {shape: [67], fill: {choice: [-60000, -700, -100, -89, 1, 89, 100, 700, 60000]}}}

- name: asinh
  op: Asinh
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: asinh_special_values
  op: Asinh
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: asinh_near_zero
  op: Asinh
  seed: 1
  inputs: {x: {shape: [67], fill: {normal: [0, 0.001]}}}

- name: asinh_large
  op: Asinh
  seed: 1
  inputs: {x: {shape: [67], fill: {uniform: [-5000, 5000]}}}

- name: acosh
  op: Acosh
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {uniform: [1.1, 9]}}}

- name: acosh_special_values
  op: Acosh
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: acosh_large
  op: Acosh
  seed: 1
  inputs: {x: {shape: [67], fill: {uniform: [300, 5000]}}}

- name: atanh
  op: Atanh
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {uniform: [-0.95, 0.95]}}}

- name: atanh_special_values
  op: Atanh
  seed: 1
  requires_grad: []
  inputs: {x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 2]}}}

- name: atanh_near_zero
  op: Atanh
  seed: 1
  inputs: {x: {shape: [67], fill: {normal: [0, 0.001]}}}
