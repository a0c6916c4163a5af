# AveragePool and GlobalAveragePool. Most faults are in the divisor of a window at the edge.

- name: average_pool
  op: AveragePool
  seed: 1
  attributes: {kernel_shape: [2, 2], strides: [2, 2]}
  dims: {n: [0, 2], w: [2, 33]}
  inputs:
    x: {shape: [n, 3, 5, w]}

- name: average_pool_pads
  op: AveragePool
  seed: 1
  attributes: {kernel_shape: [3, 4], strides: [1, 2], pads: [2, 0, 1, 3]}
  sweep: {count_include_pad: [0, 1]}
  inputs:
    x: {shape: [2, 17, 5, 7]}

- name: average_pool_overhang
  op: AveragePool
  seed: 1
  attributes: {kernel_shape: [3, 3], strides: [2, 3], pads: [1, 0, 1, 0], ceil_mode: 1}
  sweep: {count_include_pad: [0, 1]}
  inputs:
    x: {shape: [2, 2, 6, 7]}

- name: average_pool_overhang_opset10
  op: AveragePool
  seed: 1
  opset: 10
  attributes: {kernel_shape: [3, 3], strides: [2, 2], ceil_mode: 1, count_include_pad: 1}
  inputs:
    x: {shape: [1, 2, 6, 8]}

- name: average_pool_dropped_window
  op: AveragePool
  seed: 1
  attributes: {kernel_shape: [2], strides: [2], pads: [1, 1], ceil_mode: 1}
  inputs:
    x: {shape: [2, 2, 9]}

- name: average_pool_same
  op: AveragePool
  seed: 1
  attributes: {kernel_shape: [3, 2], strides: [2, 1], count_include_pad: 1}
  sweep: {auto_pad: [SAME_UPPER, SAME_LOWER, VALID]}
  inputs:
    x: {shape: [1, 2, 6, 5]}

- name: average_pool_dilations
  op: AveragePool
  seed: 1
  attributes: {kernel_shape: [2, 3], dilations: [3, 2], pads: [1, 2, 0, 1]}
  inputs:
    x: {shape: [2, 2, 7, 9]}

- name: average_pool_3d_opset7
  op: AveragePool
  seed: 1
  opset: 7
  attributes: {kernel_shape: [2, 3, 2], strides: [1, 2, 2], pads: [1, 0, 1, 0, 1, 0]}
  inputs:
    x: {shape: [2, 2, 3, 6, 5]}

- name: global_average_pool
  op: GlobalAveragePool
  seed: 1
  dims: {h: [1, 7], w: [1, 33]}
  inputs:
    x: {shape: [2, 17, h, w]}

- name: global_average_pool_1d
  op: GlobalAveragePool
  seed: 1
  inputs:
    x: {shape: [3, 2, 129]}

- name: global_average_pool_3d_opset7
  op: GlobalAveragePool
  seed: 1
  opset: 7
  inputs:
    x: {shape: [2, 3, 2, 5, 3]}

- name: global_average_pool_large_sum
  op: GlobalAveragePool
  seed: 1
  inputs:
    x: {shape: [1, 2, 17, 19], fill: {uniform: [500, 1500]}}
