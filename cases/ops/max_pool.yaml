# MaxPool and GlobalMaxPool. Negative data shows pads that count as zeros, and integers make ties.

- name: max_pool
  op: MaxPool
  seed: 1
  attributes: {kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1]}
  dims: {n: [0, 2], w: [1, 33]}
  inputs:
    x: {shape: [n, 3, 6, w]}

- name: max_pool_negative
  op: MaxPool
  seed: 1
  attributes: {kernel_shape: [3, 2], strides: [1, 2], pads: [2, 0, 0, 1]}
  inputs:
    x: {shape: [1, 17, 4, 5], fill: {uniform: [-9, -1]}}

- name: max_pool_overhang
  op: MaxPool
  seed: 1
  attributes: {kernel_shape: [3, 2], strides: [2, 2], pads: [0, 1, 0, 1], ceil_mode: 1}
  inputs:
    x: {shape: [2, 2, 6, 5], fill: {uniform: [-9, -1]}}

- name: max_pool_same
  op: MaxPool
  seed: 1
  attributes: {kernel_shape: [3, 2], strides: [2, 1]}
  sweep: {auto_pad: [SAME_UPPER, SAME_LOWER, VALID]}
  inputs:
    x: {shape: [1, 2, 6, 5]}

- name: max_pool_dilations
  op: MaxPool
  seed: 1
  attributes: {kernel_shape: [2, 3], dilations: [3, 2], pads: [1, 2, 0, 1]}
  inputs:
    x: {shape: [2, 2, 7, 9]}

- name: max_pool_indices
  op: MaxPool
  seed: 1
  attributes: {kernel_shape: [2, 3], strides: [2, 1], pads: [1, 0, 0, 1]}
  sweep: {storage_order: [0, 1]}
  outputs: 2
  inputs:
    x: {shape: [2, 3, 5, 7], fill: {distinct: [-128, 128]}}

- name: max_pool_ties
  op: MaxPool
  seed: 1
  attributes: {kernel_shape: [2, 3]}
  inputs:
    x: {shape: [2, 2, 5, 7], fill: {integers: [-1, 1]}}

- name: max_pool_many_indices
  op: MaxPool
  seed: 1
  attributes: {kernel_shape: [5], strides: [4]}
  inputs:
    x: {shape: [1, 2, 1031]}

- name: max_pool_infinities
  op: MaxPool
  seed: 1
  attributes: {kernel_shape: [2], pads: [1, 1]}
  requires_grad: []
  inputs:
    x: {shape: [2, 3, 17], fill: {choice: [-.inf, -.inf, .inf, -3, 2]}}

- name: max_pool_3d_opset7
  op: MaxPool
  seed: 1
  opset: 7
  attributes: {kernel_shape: [2, 3, 2], strides: [1, 2, 2], pads: [1, 0, 1, 0, 1, 0]}
  inputs:
    x: {shape: [2, 2, 3, 6, 5]}

- name: max_pool_int8
  op: MaxPool
  seed: 1
  attributes: {kernel_shape: [2, 2], pads: [1, 1, 1, 1]}
  inputs:
    x: {shape: [1, 2, 4, 17], dtype: int8, fill: {integers: [-128, 127]}}

- name: max_pool_uint8
  op: MaxPool
  seed: 1
  attributes: {kernel_shape: [2, 2], pads: [1, 1, 1, 1]}
  inputs:
    x: {shape: [1, 2, 4, 17], dtype: uint8, fill: {integers: [0, 255]}}

- name: global_max_pool
  op: GlobalMaxPool
  seed: 1
  dims: {h: [1, 7], w: [1, 33]}
  inputs:
    x: {shape: [2, 3, h, w]}

- name: global_max_pool_negative
  op: GlobalMaxPool
  seed: 1
  inputs:
    x: {shape: [2, 17, 65], fill: {uniform: [-9, -1]}}

- name: global_max_pool_ties_opset7
  op: GlobalMaxPool
  seed: 1
  opset: 7
  inputs:
    x: {shape: [2, 3, 2, 3, 2], fill: {integers: [-1, 1]}}
