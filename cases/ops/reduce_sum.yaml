# ReduceSum, ReduceMean, ReduceL1 and ReduceSumSquare.

- name: reduce_sum_axis
  op: ReduceSum
  seed: 1
  attributes: {keepdims: 0}
  dims: {axis: [0, 1, -1]}
  inputs: {x: {shape: [3, 5, 7]}, axes: {values: [axis]}}

- name: reduce_sum_apart
  op: ReduceSum
  seed: 1
  inputs: {x: {shape: [3, 2, 5, 3]}, axes: {values: [-2, 0]}}

- name: reduce_sum_rows
  op: ReduceSum
  seed: 1
  dims: {n: [1, 17, 129, 4099]}
  inputs: {x: {shape: [3, n]}, axes: {values: [1]}}

- name: reduce_sum_columns
  op: ReduceSum
  seed: 1
  inputs: {x: {shape: [33, 65]}, axes: {values: [0]}}

- name: reduce_sum_no_axes
  op: ReduceSum
  seed: 1
  sweep: {noop_with_empty_axes: [0, 1]}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_sum_scalar
  op: ReduceSum
  seed: 1
  inputs: {x: {shape: []}}

- name: reduce_sum_of_nothing
  op: ReduceSum
  seed: 1
  inputs: {x: {shape: [2, 0, 3]}, axes: {values: [1]}}

- name: reduce_sum_axes_attribute
  op: ReduceSum
  seed: 1
  opset: 11
  attributes: {axes: [0, -1], keepdims: 0}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_sum_special
  op: ReduceSum
  seed: 1
  requires_grad: []
  inputs:
    x: {values: [[1.5, .nan, 2], [.inf, 1, 2], [.inf, -.inf, 1], [-.inf, 3, 1], [-0.0, 0, 1]]}
    axes: {values: [1]}

- name: reduce_sum_int32
  op: ReduceSum
  seed: 1
  inputs: {x: {shape: [5, 33], dtype: int32, fill: {integers: [-99, 99]}}, axes: {values: [1]}}

- name: reduce_sum_empty_axes
  op: ReduceSum
  seed: 1
  sweep: {noop_with_empty_axes: [0, 1]}
  inputs: {x: {shape: [3, 5]}, axes: {shape: [0]}}

- name: reduce_sum_int64
  op: ReduceSum
  seed: 1
  inputs:
    x: {shape: [5, 7], dtype: int64, fill: {choice: [-9007199254740993, -4294967297, -2147483649, -1, 2147483648, 4294967296, 9007199254740992, 9007199254740993]}}
    axes: {values: [1]}

# Every order of summation gives the same bits.
- name: reduce_sum_exact
  op: ReduceSum
  seed: 1
  requires_grad: []
  tolerance: {rtol: 0, atol: 0}
  inputs: {x: {shape: [3, 257], fill: {integers: [-1, 1]}}, axes: {values: [1]}}

# A float16 accumulator stops growing at 2,048.
- name: reduce_sum_many_ones
  op: ReduceSum
  seed: 1
  dtypes: [float32, float16]
  inputs: {x: {shape: [2, 4099], fill: {uniform: [0.5, 1.5]}}, axes: {values: [1]}}

- name: reduce_mean_axis
  op: ReduceMean
  seed: 1
  attributes: {keepdims: 0}
  dims: {axis: [0, 1, -1]}
  inputs: {x: {shape: [3, 5, 7]}, axes: {values: [axis]}}

- name: reduce_mean_apart
  op: ReduceMean
  seed: 1
  inputs: {x: {shape: [3, 2, 5, 3]}, axes: {values: [-2, 0]}}

- name: reduce_mean_rows
  op: ReduceMean
  seed: 1
  dims: {n: [1, 17, 129, 4099]}
  inputs: {x: {shape: [3, n]}, axes: {values: [1]}}

- name: reduce_mean_columns
  op: ReduceMean
  seed: 1
  inputs: {x: {shape: [33, 65]}, axes: {values: [0]}}

- name: reduce_mean_no_axes
  op: ReduceMean
  seed: 1
  sweep: {noop_with_empty_axes: [0, 1]}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_mean_scalar
  op: ReduceMean
  seed: 1
  inputs: {x: {shape: []}}

- name: reduce_mean_no_rows
  op: ReduceMean
  seed: 1
  inputs: {x: {shape: [0, 3]}, axes: {values: [1]}}

- name: reduce_mean_axes_attribute
  op: ReduceMean
  seed: 1
  opset: 11
  attributes: {axes: [0, -1], keepdims: 0}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_mean_special
  op: ReduceMean
  seed: 1
  requires_grad: []
  inputs:
    x: {values: [[1.5, .nan, 2], [.inf, 1, 2], [.inf, -.inf, 1], [-.inf, 3, 1], [-0.0, 0, 1]]}
    axes: {values: [1]}

- name: reduce_mean_int32
  op: ReduceMean
  seed: 1
  inputs: {x: {shape: [5, 33], dtype: int32, fill: {integers: [-99, 99]}}, axes: {values: [1]}}

# The sum is beyond float16, and the mean is not.
- name: reduce_mean_large_sum
  op: ReduceMean
  seed: 1
  dtypes: [float32, float16]
  inputs: {x: {shape: [3, 257], fill: {normal: [1000, 100]}}, axes: {values: [1]}}

- name: reduce_l1_axis
  op: ReduceL1
  seed: 1
  attributes: {keepdims: 0}
  dims: {axis: [0, 1, -1]}
  inputs: {x: {shape: [3, 5, 7]}, axes: {values: [axis]}}

- name: reduce_l1_apart
  op: ReduceL1
  seed: 1
  inputs: {x: {shape: [3, 2, 5, 3]}, axes: {values: [-2, 0]}}

- name: reduce_l1_rows
  op: ReduceL1
  seed: 1
  dims: {n: [1, 17, 129, 4099]}
  inputs: {x: {shape: [3, n]}, axes: {values: [1]}}

- name: reduce_l1_columns
  op: ReduceL1
  seed: 1
  inputs: {x: {shape: [33, 65]}, axes: {values: [0]}}

- name: reduce_l1_no_axes
  op: ReduceL1
  seed: 1
  sweep: {noop_with_empty_axes: [0, 1]}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_l1_scalar
  op: ReduceL1
  seed: 1
  inputs: {x: {shape: []}}

- name: reduce_l1_of_nothing
  op: ReduceL1
  seed: 1
  inputs: {x: {shape: [2, 0, 3]}, axes: {values: [1]}}

- name: reduce_l1_axes_attribute
  op: ReduceL1
  seed: 1
  opset: 11
  attributes: {axes: [0, -1], keepdims: 0}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_l1_special
  op: ReduceL1
  seed: 1
  requires_grad: []
  inputs:
    x: {values: [[1.5, .nan, 2], [.inf, 1, 2], [.inf, -.inf, 1], [-.inf, 3, 1], [-0.0, 0, 1]]}
    axes: {values: [1]}

- name: reduce_l1_int32
  op: ReduceL1
  seed: 1
  inputs: {x: {shape: [5, 33], dtype: int32, fill: {integers: [-99, 99]}}, axes: {values: [1]}}

- name: reduce_l1_kink
  op: ReduceL1
  seed: 1
  inputs: {x: {shape: [5, 17], fill: {integers: [-1, 1]}}, axes: {values: [1]}}

- name: reduce_sum_square_axis
  op: ReduceSumSquare
  seed: 1
  attributes: {keepdims: 0}
  dims: {axis: [0, 1, -1]}
  inputs: {x: {shape: [3, 5, 7]}, axes: {values: [axis]}}

- name: reduce_sum_square_apart
  op: ReduceSumSquare
  seed: 1
  inputs: {x: {shape: [3, 2, 5, 3]}, axes: {values: [-2, 0]}}

- name: reduce_sum_square_rows
  op: ReduceSumSquare
  seed: 1
  dims: {n: [1, 17, 129, 4099]}
  inputs: {x: {shape: [3, n]}, axes: {values: [1]}}

- name: reduce_sum_square_columns
  op: ReduceSumSquare
  seed: 1
  inputs: {x: {shape: [33, 65]}, axes: {values: [0]}}

- name: reduce_sum_square_no_axes
  op: ReduceSumSquare
  seed: 1
  sweep: {noop_with_empty_axes: [0, 1]}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_sum_square_scalar
  op: ReduceSumSquare
  seed: 1
  inputs: {x: {shape: []}}

- name: reduce_sum_square_of_nothing
  op: ReduceSumSquare
  seed: 1
  inputs: {x: {shape: [2, 0, 3]}, axes: {values: [1]}}

- name: reduce_sum_square_axes_attribute
  op: ReduceSumSquare
  seed: 1
  opset: 11
  attributes: {axes: [0, -1], keepdims: 0}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_sum_square_special
  op: ReduceSumSquare
  seed: 1
  requires_grad: []
  inputs:
    x: {values: [[1.5, .nan, 2], [.inf, 1, 2], [.inf, -.inf, 1], [-.inf, 3, 1], [-0.0, 0, 1]]}
    axes: {values: [1]}

- name: reduce_sum_square_int32
  op: ReduceSumSquare
  seed: 1
  inputs: {x: {shape: [5, 33], dtype: int32, fill: {integers: [-99, 99]}}, axes: {values: [1]}}
