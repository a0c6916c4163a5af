# Sin, Cos, Tan and their inverses.

- name: sin
  op: Sin
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {uniform: [-7, 7]}}}

- name: sin_special_values
  op: Sin
  seed: 1
  requires_grad: []
  inputs: {x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 2]}}}

- name: sin_many_turns
  op: Sin
  seed: 1
  inputs: {x: {shape: [67], fill: {uniform: [-5000, 5000]}}}

- name: cos
  op: Cos
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {uniform: [-7, 7]}}}

- name: cos_special_values
  op: Cos
  seed: 1
  requires_grad: []
  inputs: {x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 2]}}}

- name: cos_many_turns
  op: Cos
  seed: 1
  inputs: {x: {shape: [67], fill: {uniform: [-5000, 5000]}}}

- name: tan
  op: Tan
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {uniform: [-1.4, 1.4]}}}

- name: tan_special_values
  op: Tan
  seed: 1
  requires_grad: []
  inputs: {x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 2]}}}

- name: tan_other_turn
  op: Tan
  seed: 1
  inputs: {x: {shape: [67], fill: {uniform: [1.8, 4.5]}}}

- name: asin
  op: Asin
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {uniform: [-0.95, 0.95]}}}

- name: asin_special_values
  op: Asin
  seed: 1
  requires_grad: []
  inputs: {x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 2]}}}

- name: asin_near_one
  op: Asin
  seed: 1
  inputs: {x: {shape: [67], fill: {uniform: [0.95, 0.99]}}}

- name: acos
  op: Acos
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {uniform: [-0.95, 0.95]}}}

- name: acos_special_values
  op: Acos
  seed: 1
  requires_grad: []
  inputs: {x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 2]}}}

- name: acos_near_one
  op: Acos
  seed: 1
  inputs: {x: {shape: [67], fill: {uniform: [0.95, 0.99]}}}

- name: atan
  op: Atan
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: atan_special_values
  op: Atan
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: atan_large
  op: Atan
  seed: 1
  inputs: {x: {shape: [67], fill: {uniform: [-200, 200]}}}
