# ReduceL2, ReduceLogSum and ReduceLogSumExp.

- name: reduce_l2_axis
  op: ReduceL2
  seed: 1
  attributes: {keepdims: 0}
  dims: {axis: [0, 1, -1]}
  inputs: {x: {shape: [3, 5, 7]}, axes: {values: [axis]}}

- name: reduce_l2_apart
  op: ReduceL2
  seed: 1
  inputs: {x: {shape: [3, 2, 5, 3]}, axes: {values: [-2, 0]}}

- name: reduce_l2_rows
  op: ReduceL2
  seed: 1
  dims: {n: [1, 17, 1025]}
  inputs: {x: {shape: [3, n]}, axes: {values: [1]}}

- name: reduce_l2_columns
  op: ReduceL2
  seed: 1
  inputs: {x: {shape: [33, 65]}, axes: {values: [0]}}

- name: reduce_l2_no_axes
  op: ReduceL2
  seed: 1
  sweep: {noop_with_empty_axes: [0, 1]}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_l2_scalar
  op: ReduceL2
  seed: 1
  inputs: {x: {shape: []}}

- name: reduce_l2_of_nothing
  op: ReduceL2
  seed: 1
  inputs: {x: {shape: [2, 0, 3]}, axes: {values: [1]}}

- name: reduce_l2_axes_attribute
  op: ReduceL2
  seed: 1
  opset: 11
  attributes: {axes: [0, -1], keepdims: 0}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_l2_special
  op: ReduceL2
  seed: 1
  requires_grad: []
  inputs:
    x: {values: [[1.5, .nan, 2], [.inf, 1, 2], [.inf, -.inf, 1], [-.inf, 3, 1], [-0.0, 0, 1]]}
    axes: {values: [1]}

- name: reduce_l2_kink
  op: ReduceL2
  seed: 1
  inputs: {x: {values: [[0.0, 0, 0], [3, 0, -4]]}, axes: {values: [1]}}

# The squares are beyond float16, and the norm is not.
- name: reduce_l2_large_squares
  op: ReduceL2
  seed: 1
  dtypes: [float32, float16]
  inputs: {x: {shape: [3, 33], fill: {normal: [0, 1000]}}, axes: {values: [1]}}

- name: reduce_l2_int32
  op: ReduceL2
  seed: 1
  inputs: {x: {values: [[3, -4, 0], [2, 6, -9], [1, 1, 1]], dtype: int32}, axes: {values: [1]}}

- name: reduce_log_sum_axis
  op: ReduceLogSum
  seed: 1
  attributes: {keepdims: 0}
  dims: {axis: [0, 1, -1]}
  inputs: {x: {shape: [3, 5, 7], fill: {uniform: [0.125, 2]}}, axes: {values: [axis]}}

- name: reduce_log_sum_apart
  op: ReduceLogSum
  seed: 1
  inputs: {x: {shape: [3, 2, 5, 3], fill: {uniform: [0.125, 2]}}, axes: {values: [-2, 0]}}

- name: reduce_log_sum_rows
  op: ReduceLogSum
  seed: 1
  dims: {n: [1, 17, 1025]}
  inputs: {x: {shape: [3, n], fill: {uniform: [0.125, 2]}}, axes: {values: [1]}}

- name: reduce_log_sum_columns
  op: ReduceLogSum
  seed: 1
  inputs: {x: {shape: [33, 65], fill: {uniform: [0.125, 2]}}, axes: {values: [0]}}

- name: reduce_log_sum_no_axes
  op: ReduceLogSum
  seed: 1
  sweep: {noop_with_empty_axes: [0, 1]}
  inputs: {x: {shape: [2, 3, 5], fill: {uniform: [0.125, 2]}}}

- name: reduce_log_sum_scalar
  op: ReduceLogSum
  seed: 1
  inputs: {x: {shape: [], fill: {uniform: [0.125, 2]}}}

- name: reduce_log_sum_of_nothing
  op: ReduceLogSum
  seed: 1
  inputs: {x: {shape: [2, 0, 3]}, axes: {values: [1]}}

- name: reduce_log_sum_axes_attribute
  op: ReduceLogSum
  seed: 1
  opset: 11
  attributes: {axes: [0, -1], keepdims: 0}
  inputs: {x: {shape: [2, 3, 5], fill: {uniform: [0.125, 2]}}}

- name: reduce_log_sum_special
  op: ReduceLogSum
  seed: 1
  requires_grad: []
  inputs:
    x: {values: [[1.5, .nan, 2], [.inf, 1, 2], [.inf, -.inf, 1], [-.inf, 3, 1], [-0.0, 0, 1]]}
    axes: {values: [1]}

- name: reduce_log_sum_signed
  op: ReduceLogSum
  seed: 1
  inputs: {x: {shape: [3, 129], fill: {uniform: [-1, 3]}}, axes: {values: [1]}}

- name: reduce_log_sum_exp_axis
  op: ReduceLogSumExp
  seed: 1
  attributes: {keepdims: 0}
  dims: {axis: [0, 1, -1]}
  inputs: {x: {shape: [3, 5, 7]}, axes: {values: [axis]}}

- name: reduce_log_sum_exp_apart
  op: ReduceLogSumExp
  seed: 1
  inputs: {x: {shape: [3, 2, 5, 3]}, axes: {values: [-2, 0]}}

- name: reduce_log_sum_exp_rows
  op: ReduceLogSumExp
  seed: 1
  dims: {n: [1, 17, 1025]}
  inputs: {x: {shape: [3, n]}, axes: {values: [1]}}

- name: reduce_log_sum_exp_columns
  op: ReduceLogSumExp
  seed: 1
  inputs: {x: {shape: [33, 65]}, axes: {values: [0]}}

- name: reduce_log_sum_exp_no_axes
  op: ReduceLogSumExp
  seed: 1
  sweep: {noop_with_empty_axes: [0, 1]}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_log_sum_exp_scalar
  op: ReduceLogSumExp
  seed: 1
  inputs: {x: {shape: []}}

- name: reduce_log_sum_exp_of_nothing
  op: ReduceLogSumExp
  seed: 1
  inputs: {x: {shape: [2, 0, 3]}, axes: {values: [1]}}

- name: reduce_log_sum_exp_axes_attribute
  op: ReduceLogSumExp
  seed: 1
  opset: 11
  attributes: {axes: [0, -1], keepdims: 0}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_log_sum_exp_large
  op: ReduceLogSumExp
  seed: 1
  dims: {mean: [-110, 110]}
  inputs: {x: {shape: [3, 33], fill: {normal: [mean, 3]}}, axes: {values: [1]}}

- name: reduce_log_sum_exp_masked
  op: ReduceLogSumExp
  seed: 1
  inputs: {x: {shape: [3, 33], fill: {choice: [-.inf, -1.5, 0.25, 2]}}, axes: {values: [1]}}

- name: reduce_log_sum_exp_special
  op: ReduceLogSumExp
  seed: 1
  requires_grad: []
  inputs:
    x: {values: [[-.inf, -.inf, -.inf], [1.5, .inf, 2], [1, .nan, 2], [1, -.inf, 2]]}
    axes: {values: [1]}

- name: reduce_log_sum_exp_all_minus_inf
  op: ReduceLogSumExp
  seed: 1
  requires_grad: []
  inputs: {x: {shape: [2, 3], fill: -.inf}}
