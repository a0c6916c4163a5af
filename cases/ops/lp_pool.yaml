# LpPool and GlobalLpPool. Signed data shows an odd power that lacks its absolute value.

- name: lp_pool
  op: LpPool
  seed: 1
  attributes: {kernel_shape: [3, 2], strides: [1, 2], pads: [2, 0, 1, 1]}
  sweep: {p: [1, 2, 3]}
  inputs:
    x: {shape: [2, 3, 5, 17]}

- name: lp_pool_overhang
  op: LpPool
  seed: 1
  attributes: {kernel_shape: [3, 2], strides: [2, 2], dilations: [1, 2], ceil_mode: 1}
  inputs:
    x: {shape: [2, 2, 6, 8]}

- name: lp_pool_same
  op: LpPool
  seed: 1
  attributes: {kernel_shape: [3, 2], strides: [2, 1]}
  sweep: {auto_pad: [SAME_UPPER, SAME_LOWER, VALID]}
  inputs:
    x: {shape: [1, 2, 6, 5]}

- name: lp_pool_zeros
  op: LpPool
  seed: 1
  attributes: {kernel_shape: [2]}
  sweep: {p: [1, 2]}
  inputs:
    x: {shape: [2, 2, 33], fill: {choice: [0, 0, 0, -1, 2]}}

- name: lp_pool_large_squares
  op: LpPool
  seed: 1
  attributes: {kernel_shape: [3]}
  inputs:
    x: {shape: [1, 2, 9], fill: {normal: [0, 1000]}}

- name: lp_pool_3d_opset7
  op: LpPool
  seed: 1
  opset: 7
  attributes: {kernel_shape: [2, 3, 2], strides: [1, 2, 2]}
  inputs:
    x: {shape: [1, 2, 3, 6, 5]}

- name: global_lp_pool
  op: GlobalLpPool
  seed: 1
  opset: 21
  sweep: {p: [1, 2, 3]}
  dims: {w: [1, 33]}
  inputs:
    x: {shape: [2, 3, 3, w]}

- name: global_lp_pool_zeros
  op: GlobalLpPool
  seed: 1
  inputs:
    x: {shape: [5, 7, 2], fill: {choice: [0, 0, 0, -1, 2]}}

- name: lp_pool_opset1
  op: LpPool
  seed: 1
  opset: 1
  attributes: {kernel_shape: [2, 3], p: 1.5}
  inputs: {x: {shape: [1, 2, 5, 7]}}

- name: global_lp_pool_opset1
  op: GlobalLpPool
  seed: 1
  opset: 1
  attributes: {p: 1.5}
  inputs: {x: {shape: [1, 2, 5, 7]}}
