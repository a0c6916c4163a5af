# ThresholdedRelu.

- name: thresholded_relu
  op: ThresholdedRelu
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: thresholded_relu_special_values
  op: ThresholdedRelu
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: thresholded_relu_alpha
  op: ThresholdedRelu
  seed: 1
  sweep: {alpha: [-0.5, 0.25]}
  inputs: {x: {shape: [67]}}

- name: thresholded_relu_at_threshold
  op: ThresholdedRelu
  seed: 1
  requires_grad: []
  inputs: {x: {shape: [67], fill: {integers: [0, 2]}}}

- name: thresholded_relu_at_kink
  op: ThresholdedRelu
  seed: 1
  attributes: {alpha: 0.0}
  inputs: {x: {shape: [67], fill: {integers: [-1, 1]}}}
