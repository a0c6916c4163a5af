# LRN. With the default alpha, only large inputs change the divisor.

- name: lrn_size
  op: LRN
  seed: 1
  attributes: {alpha: 0.8, beta: 0.6, bias: 1.5}
  sweep: {size: [1, 3, 4, 17]}
  inputs: {x: {shape: [2, 7, 3, 5]}}

- name: lrn_defaults
  op: LRN
  seed: 1
  opset: 7
  attributes: {size: 5}
  inputs: {x: {shape: [1, 17, 3, 3], fill: {normal: [0, 100]}}}

- name: lrn_one_channel
  op: LRN
  seed: 1
  attributes: {size: 3, alpha: 2.0}
  inputs: {x: {shape: [3, 1, 2, 5]}}

- name: lrn_sequence
  op: LRN
  seed: 1
  attributes: {size: 2, alpha: 1.0}
  inputs: {x: {shape: [2, 5, 7]}}
