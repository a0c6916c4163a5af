# ArgMax, ArgMin and Hardmax.

- name: arg_max_axis
  op: ArgMax
  seed: 1
  attributes: {keepdims: 0}
  sweep: {axis: [1, -1]}
  inputs: {x: {shape: [3, 5, 7]}}

- name: arg_max_defaults
  op: ArgMax
  seed: 1
  opset: 11
  inputs: {x: {shape: [5, 3]}}

- name: arg_max_rows
  op: ArgMax
  seed: 1
  attributes: {axis: 1}
  dims: {n: [1, 17, 1025]}
  inputs: {x: {shape: [3, n]}}

- name: arg_max_ties
  op: ArgMax
  seed: 1
  sweep: {axis: [0, 1], select_last_index: [0, 1]}
  inputs: {x: {shape: [17, 33], fill: {integers: [-2, 2]}}}

- name: arg_max_infinities
  op: ArgMax
  seed: 1
  attributes: {axis: 1}
  inputs:
    x: {values: [[-.inf, -.inf, -.inf], [.inf, .inf, .inf], [1.5, -.inf, .inf], [-0.0, 0, -0.0]]}

- name: arg_max_int64
  op: ArgMax
  seed: 1
  attributes: {axis: 1}
  inputs:
    x: {shape: [17, 5], dtype: int64, fill: {choice: [-9007199254740993, -4294967297, -2147483649, -1, 2147483648, 4294967296, 9007199254740992, 9007199254740993]}}

- name: arg_max_no_rows
  op: ArgMax
  seed: 1
  attributes: {axis: 1}
  inputs: {x: {shape: [0, 3]}}

- name: arg_min_axis
  op: ArgMin
  seed: 1
  attributes: {keepdims: 0}
  sweep: {axis: [1, -1]}
  inputs: {x: {shape: [3, 5, 7]}}

- name: arg_min_defaults
  op: ArgMin
  seed: 1
  opset: 11
  inputs: {x: {shape: [5, 3]}}

- name: arg_min_rows
  op: ArgMin
  seed: 1
  attributes: {axis: 1}
  dims: {n: [1, 17, 1025]}
  inputs: {x: {shape: [3, n]}}

- name: arg_min_ties
  op: ArgMin
  seed: 1
  sweep: {axis: [0, 1], select_last_index: [0, 1]}
  inputs: {x: {shape: [17, 33], fill: {integers: [-2, 2]}}}

- name: arg_min_infinities
  op: ArgMin
  seed: 1
  attributes: {axis: 1}
  inputs:
    x: {values: [[-.inf, -.inf, -.inf], [.inf, .inf, .inf], [1.5, -.inf, .inf], [-0.0, 0, -0.0]]}

- name: arg_min_int64
  op: ArgMin
  seed: 1
  attributes: {axis: 1}
  inputs:
    x: {shape: [17, 5], dtype: int64, fill: {choice: [-9007199254740993, -4294967297, -2147483649, -1, 2147483648, 4294967296, 9007199254740992, 9007199254740993]}}

- name: arg_min_no_rows
  op: ArgMin
  seed: 1
  attributes: {axis: 1}
  inputs: {x: {shape: [0, 3]}}

- name: hardmax_axis
  op: Hardmax
  seed: 1
  sweep: {axis: [0, -2]}
  inputs: {x: {shape: [3, 5, 7]}}

- name: hardmax_rows
  op: Hardmax
  seed: 1
  dims: {n: [1, 33]}
  inputs: {x: {shape: [3, n]}}

- name: hardmax_ties
  op: Hardmax
  seed: 1
  inputs: {x: {shape: [5, 17], fill: {integers: [-2, 0]}}}

- name: hardmax_flattened
  op: Hardmax
  seed: 1
  opset: 11
  inputs: {x: {shape: [2, 3, 5]}}

- name: hardmax_no_rows
  op: Hardmax
  seed: 1
  inputs: {x: {shape: [0, 3]}}

- name: hardmax_flattened_axis
  op: Hardmax
  seed: 1
  opset: 11
  attributes: {axis: 2}
  inputs: {x: {shape: [2, 3, 5]}}
