# HardSigmoid and HardSwish.

- name: hard_sigmoid
  op: HardSigmoid
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 3]}}}

- name: hard_sigmoid_special_values
  op: HardSigmoid
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: hard_sigmoid_attributes
  op: HardSigmoid
  seed: 1
  attributes: {beta: 0.3}
  sweep: {alpha: [-0.4, 0.0, 0.6]}
  inputs: {x: {shape: [67], fill: {normal: [0, 2]}}}

- name: hard_sigmoid_at_kinks
  op: HardSigmoid
  seed: 1
  attributes: {alpha: 0.25}
  inputs: {x: {shape: [67], fill: {integers: [-3, 3]}}}

- name: hard_swish
  op: HardSwish
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 3]}}}

- name: hard_swish_special_values
  op: HardSwish
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: hard_swish_at_kinks
  op: HardSwish
  seed: 1
  inputs: {x: {shape: [67], fill: {integers: [-4, 4]}}}

- name: hard_swish_large
  op: HardSwish
  seed: 1
  inputs: {x: {shape: [67], fill: {uniform: [-60000, 60000]}}}
