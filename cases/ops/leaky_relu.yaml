# LeakyRelu and PRelu.

- name: leaky_relu
  op: LeakyRelu
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: leaky_relu_special_values
  op: LeakyRelu
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: leaky_relu_alpha
  op: LeakyRelu
  seed: 1
  sweep: {alpha: [-0.5, 0.0, 0.3, 2.5]}
  inputs: {x: {shape: [67]}}

- name: leaky_relu_at_kink
  op: LeakyRelu
  seed: 1
  attributes: {alpha: 0.25}
  inputs: {x: {shape: [67], fill: {integers: [-1, 1]}}}

- name: prelu
  op: PRelu
  seed: 1
  dims: {n: [0, 1, 33]}
  inputs: {x: {shape: [2, 3, n]}, slope: {shape: [n]}}

- name: prelu_per_channel
  op: PRelu
  seed: 1
  inputs: {x: {shape: [2, 3, 3, 17]}, slope: {shape: [3, 1, 1]}}

- name: prelu_one_slope
  op: PRelu
  seed: 1
  inputs: {x: {shape: [5, 13]}, slope: {shape: []}}

- name: prelu_at_kink
  op: PRelu
  seed: 1
  inputs: {x: {shape: [5, 13], fill: {integers: [-1, 1]}}, slope: {shape: [13]}}

- name: prelu_special_values
  op: PRelu
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}
    slope: {shape: [1], fill: 0.25}

- name: prelu_int32
  op: PRelu
  seed: 1
  inputs: {x: {shape: [5, 13], dtype: int32}, slope: {shape: [13], dtype: int32}}

- name: prelu_opset6_channels
  op: PRelu
  seed: 1
  opset: 6
  inputs: {x: {shape: [2, 3, 3]}, slope: {shape: [3]}}
