# Softmax and LogSoftmax.

- name: softmax_axis
  op: Softmax
  seed: 1
  sweep: {axis: [0, -2]}
  inputs: {x: {shape: [3, 5, 7]}}

- name: softmax_rows
  op: Softmax
  seed: 1
  dims: {n: [1, 2, 17, 129, 1025]}
  inputs: {x: {shape: [3, n]}}

# exp overflows or vanishes unless the maximum is taken off first.
- name: softmax_large
  op: Softmax
  seed: 1
  dims: {mean: [-200, 200]}
  inputs: {x: {shape: [3, 33], fill: {normal: [mean, 2]}}}

- name: softmax_spread
  op: Softmax
  seed: 1
  inputs: {x: {shape: [5, 33], fill: {normal: [0, 30]}}}

- name: softmax_masked
  op: Softmax
  seed: 1
  inputs: {x: {shape: [3, 33], fill: {choice: [-.inf, -1.5, 0.25, 2]}}}

- name: softmax_nan
  op: Softmax
  seed: 1
  requires_grad: []
  inputs: {x: {values: [[1.5, .nan, 2], [1, 2, 3]]}}

# Before opset 13 the lane is all the axes from `axis` on.
- name: softmax_flattened
  op: Softmax
  seed: 1
  opset: 11
  inputs: {x: {shape: [2, 3, 5]}}

- name: softmax_flattened_axis
  op: Softmax
  seed: 1
  opset: 11
  sweep: {axis: [0, 2]}
  inputs: {x: {shape: [2, 3, 2, 5]}}

- name: softmax_no_rows
  op: Softmax
  seed: 1
  inputs: {x: {shape: [0, 3]}}

- name: log_softmax_axis
  op: LogSoftmax
  seed: 1
  sweep: {axis: [0, -2]}
  inputs: {x: {shape: [3, 5, 7]}}

- name: log_softmax_rows
  op: LogSoftmax
  seed: 1
  dims: {n: [1, 2, 17, 129, 1025]}
  inputs: {x: {shape: [3, n]}}

# exp overflows or vanishes unless the maximum is taken off first.
- name: log_softmax_large
  op: LogSoftmax
  seed: 1
  dims: {mean: [-200, 200]}
  inputs: {x: {shape: [3, 33], fill: {normal: [mean, 2]}}}

- name: log_softmax_spread
  op: LogSoftmax
  seed: 1
  inputs: {x: {shape: [5, 33], fill: {normal: [0, 30]}}}

- name: log_softmax_masked
  op: LogSoftmax
  seed: 1
  loss: {type: nll, target: {values: [0, 2]}}
  inputs: {x: {values: [[1.5, -.inf, 2, -.inf], [-.inf, -1, 0.5, 3]]}}

- name: log_softmax_nan
  op: LogSoftmax
  seed: 1
  requires_grad: []
  inputs: {x: {values: [[1.5, .nan, 2], [1, 2, 3]]}}

# Before opset 13 the lane is all the axes from `axis` on.
- name: log_softmax_flattened
  op: LogSoftmax
  seed: 1
  opset: 11
  inputs: {x: {shape: [2, 3, 5]}}

- name: log_softmax_flattened_axis
  op: LogSoftmax
  seed: 1
  opset: 11
  sweep: {axis: [0, 2]}
  inputs: {x: {shape: [2, 3, 2, 5]}}

- name: log_softmax_no_rows
  op: LogSoftmax
  seed: 1
  inputs: {x: {shape: [0, 3]}}
