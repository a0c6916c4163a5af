# Shrink.

- name: shrink
  op: Shrink
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: shrink_special_values
  op: Shrink
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: shrink_attributes
  op: Shrink
  seed: 1
  attributes: {lambd: 1.5, bias: 0.7}
  inputs: {x: {shape: [67], fill: {normal: [0, 2]}}}

- name: shrink_at_kinks
  op: Shrink
  seed: 1
  attributes: {lambd: 1.0, bias: 1.0}
  inputs: {x: {shape: [67], fill: {integers: [-2, 2]}}}

- name: shrink_at_thresholds
  op: Shrink
  seed: 1
  attributes: {lambd: 1.0}
  requires_grad: []
  inputs: {x: {shape: [67], fill: {integers: [-2, 2]}}}

- name: shrink_int32
  op: Shrink
  seed: 1
  attributes: {lambd: 2.0, bias: 1.5}
  inputs: {x: {shape: [67], dtype: int32, fill: {integers: [-9, 9]}}}
