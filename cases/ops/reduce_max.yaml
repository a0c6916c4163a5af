# ReduceMax and ReduceMin.

- name: reduce_max_axis
  op: ReduceMax
  seed: 1
  attributes: {keepdims: 0}
  dims: {axis: [0, 1, -1]}
  inputs: {x: {shape: [3, 5, 7]}, axes: {values: [axis]}}

- name: reduce_max_apart
  op: ReduceMax
  seed: 1
  inputs: {x: {shape: [3, 2, 5, 3]}, axes: {values: [-2, 0]}}

- name: reduce_max_rows
  op: ReduceMax
  seed: 1
  dims: {n: [1, 17, 1025]}
  inputs: {x: {shape: [3, n]}, axes: {values: [1]}}

- name: reduce_max_columns
  op: ReduceMax
  seed: 1
  inputs: {x: {shape: [33, 65]}, axes: {values: [0]}}

- name: reduce_max_no_axes
  op: ReduceMax
  seed: 1
  sweep: {noop_with_empty_axes: [0, 1]}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_max_scalar
  op: ReduceMax
  seed: 1
  inputs: {x: {shape: []}}

- name: reduce_max_of_nothing
  op: ReduceMax
  seed: 1
  inputs: {x: {shape: [2, 0, 3]}, axes: {values: [1]}}

- name: reduce_max_axes_attribute
  op: ReduceMax
  seed: 1
  opset: 11
  attributes: {axes: [0, -1], keepdims: 0}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_max_ties
  op: ReduceMax
  seed: 1
  dims: {axis: [0, 1]}
  inputs: {x: {shape: [5, 17], fill: {integers: [-2, 2]}}, axes: {values: [axis]}}

# A kernel that starts from 0 fails.
- name: reduce_max_one_sign
  op: ReduceMax
  seed: 1
  inputs: {x: {shape: [3, 33], fill: {uniform: [-9, -1]}}, axes: {values: [1]}}

- name: reduce_max_infinities
  op: ReduceMax
  seed: 1
  requires_grad: []
  inputs:
    x: {values: [[-.inf, -.inf, -.inf], [.inf, .inf, .inf], [1.5, -.inf, .inf]]}
    axes: {values: [1]}

- name: reduce_max_nan
  op: ReduceMax
  seed: 1
  requires_grad: []
  inputs: {x: {values: [[.nan, 1, 2], [1, .nan, 2], [1, 2, .nan], [1, 2, 3]]}, axes: {values: [1]}}

- name: reduce_max_int64
  op: ReduceMax
  seed: 1
  inputs:
    x: {shape: [17, 3], dtype: int64, fill: {choice: [-9007199254740993, -4294967297, -2147483649, -1, 2147483648, 4294967296, 9007199254740992, 9007199254740993]}}
    axes: {values: [1]}

- name: reduce_max_uint8
  op: ReduceMax
  seed: 1
  inputs: {x: {shape: [5, 3], dtype: uint8, fill: {integers: [0, 255]}}, axes: {values: [1]}}

- name: reduce_max_bool
  op: ReduceMax
  seed: 1
  inputs: {x: {shape: [17, 2], dtype: bool}, axes: {values: [1]}}

- name: reduce_min_axis
  op: ReduceMin
  seed: 1
  attributes: {keepdims: 0}
  dims: {axis: [0, 1, -1]}
  inputs: {x: {shape: [3, 5, 7]}, axes: {values: [axis]}}

- name: reduce_min_apart
  op: ReduceMin
  seed: 1
  inputs: {x: {shape: [3, 2, 5, 3]}, axes: {values: [-2, 0]}}

- name: reduce_min_rows
  op: ReduceMin
  seed: 1
  dims: {n: [1, 17, 1025]}
  inputs: {x: {shape: [3, n]}, axes: {values: [1]}}

- name: reduce_min_columns
  op: ReduceMin
  seed: 1
  inputs: {x: {shape: [33, 65]}, axes: {values: [0]}}

- name: reduce_min_no_axes
  op: ReduceMin
  seed: 1
  sweep: {noop_with_empty_axes: [0, 1]}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_min_scalar
  op: ReduceMin
  seed: 1
  inputs: {x: {shape: []}}

- name: reduce_min_of_nothing
  op: ReduceMin
  seed: 1
  inputs: {x: {shape: [2, 0, 3]}, axes: {values: [1]}}

- name: reduce_min_axes_attribute
  op: ReduceMin
  seed: 1
  opset: 11
  attributes: {axes: [0, -1], keepdims: 0}
  inputs: {x: {shape: [2, 3, 5]}}

- name: reduce_min_ties
  op: ReduceMin
  seed: 1
  dims: {axis: [0, 1]}
  inputs: {x: {shape: [5, 17], fill: {integers: [-2, 2]}}, axes: {values: [axis]}}

# A kernel that starts from 0 fails.
- name: reduce_min_one_sign
  op: ReduceMin
  seed: 1
  inputs: {x: {shape: [3, 33], fill: {uniform: [1, 9]}}, axes: {values: [1]}}

- name: reduce_min_infinities
  op: ReduceMin
  seed: 1
  requires_grad: []
  inputs:
    x: {values: [[-.inf, -.inf, -.inf], [.inf, .inf, .inf], [1.5, -.inf, .inf]]}
    axes: {values: [1]}

- name: reduce_min_nan
  op: ReduceMin
  seed: 1
  requires_grad: []
  inputs: {x: {values: [[.nan, 1, 2], [1, .nan, 2], [1, 2, .nan], [1, 2, 3]]}, axes: {values: [1]}}

- name: reduce_min_int64
  op: ReduceMin
  seed: 1
  inputs:
    x: {shape: [17, 3], dtype: int64, fill: {choice: [-9007199254740993, -4294967297, -2147483649, -1, 2147483648, 4294967296, 9007199254740992, 9007199254740993]}}
    axes: {values: [1]}

- name: reduce_min_uint8
  op: ReduceMin
  seed: 1
  inputs: {x: {shape: [5, 3], dtype: uint8, fill: {integers: [0, 255]}}, axes: {values: [1]}}

- name: reduce_min_bool
  op: ReduceMin
  seed: 1
  inputs: {x: {shape: [17, 2], dtype: bool}, axes: {values: [1]}}
