# Elu, Selu and Celu.

- name: elu
  op: Elu
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: elu_special_values
  op: Elu
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: elu_at_kink
  op: Elu
  seed: 1
  attributes: {alpha: 0.5}
  inputs: {x: {shape: [67], fill: {integers: [-1, 1]}}}

- name: elu_large
  op: Elu
  seed: 1
  inputs: {x: {shape: [67], fill: {choice: [-30000, -100, -20, 20, 100, 30000]}}}

- name: elu_attributes
  op: Elu
  seed: 1
  sweep: {alpha: [0.3, 2.5]}
  inputs: {x: {shape: [67], fill: {normal: [0, 2]}}}

- name: selu
  op: Selu
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: selu_special_values
  op: Selu
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: selu_at_kink
  op: Selu
  seed: 1
  attributes: {alpha: 0.5}
  inputs: {x: {shape: [67], fill: {integers: [-1, 1]}}}

- name: selu_large
  op: Selu
  seed: 1
  inputs: {x: {shape: [67], fill: {choice: [-30000, -100, -20, 20, 100, 30000]}}}

- name: selu_attributes
  op: Selu
  seed: 1
  attributes: {alpha: 0.7, gamma: 2.5}
  inputs: {x: {shape: [67], fill: {normal: [0, 2]}}}

- name: celu
  op: Celu
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: celu_special_values
  op: Celu
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: celu_at_kink
  op: Celu
  seed: 1
  attributes: {alpha: 0.5}
  inputs: {x: {shape: [67], fill: {integers: [-1, 1]}}}

- name: celu_large
  op: Celu
  seed: 1
  inputs: {x: {shape: [67], fill: {choice: [-30000, -100, -20, 20, 100, 30000]}}}

- name: celu_attributes
  op: Celu
  seed: 1
  sweep: {alpha: [0.3, 2.5]}
  inputs: {x: {shape: [67], fill: {normal: [0, 2]}}}

- name: selu_opset1
  op: Selu
  seed: 1
  opset: 1
  inputs: {x: {shape: [67]}}

- name: selu_opset1_attributes
  op: Selu
  seed: 1
  opset: 1
  attributes: {alpha: 0.5, gamma: 2.0}
  inputs: {x: {shape: [67]}}
