# DynamicQuantizeLinear.

- name: dynamic_quantize_linear
  op: DynamicQuantizeLinear
  seed: 1
  dims: {n: [1, 43, 343]}
  inputs: {x: {shape: [3, n]}}

- name: dynamic_quantize_linear_positive
  op: DynamicQuantizeLinear
  seed: 1
  inputs: {x: {shape: [67], fill: {uniform: [1, 9]}}}

- name: dynamic_quantize_linear_negative
  op: DynamicQuantizeLinear
  seed: 1
  inputs: {x: {shape: [67], fill: {uniform: [-9, -1]}}}

- name: dynamic_quantize_linear_zeros
  op: DynamicQuantizeLinear
  seed: 1
  inputs: {x: {shape: [67], fill: 0}}
