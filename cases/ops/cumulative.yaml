# CumSum and CumProd.

- name: cum_sum_modes
  op: CumSum
  seed: 1
  sweep: {exclusive: [0, 1], reverse: [0, 1]}
  inputs: {x: {shape: [3, 5, 2]}, axis: {values: -2}}

- name: cum_sum_rows
  op: CumSum
  seed: 1
  dims: {n: [0, 1, 33, 1025]}
  inputs: {x: {shape: [3, n]}, axis: {values: 1}}

- name: cum_sum_columns
  op: CumSum
  seed: 1
  inputs: {x: {shape: [5, 17]}, axis: {values: 0, dtype: int32}}

# An exclusive scan cannot be made by taking each element back out.
- name: cum_sum_special
  op: CumSum
  seed: 1
  sweep: {exclusive: [0, 1]}
  requires_grad: []
  inputs: {x: {values: [[1.5, .nan, 2], [2, .inf, 1], [.inf, -.inf, 0]]}, axis: {values: 1}}

- name: cum_sum_int64
  op: CumSum
  seed: 1
  inputs:
    x: {shape: [3, 7], dtype: int64, fill: {choice: [-9007199254740993, -4294967297, -2147483649, -1, 2147483648, 4294967296, 9007199254740992, 9007199254740993]}}
    axis: {values: 1}

- name: cum_prod_modes
  op: CumProd
  seed: 1
  sweep: {exclusive: [0, 1], reverse: [0, 1]}
  inputs: {x: {shape: [3, 5, 2]}, axis: {values: -2}}

- name: cum_prod_rows
  op: CumProd
  seed: 1
  dims: {n: [0, 1, 33]}
  inputs:
    x: {shape: [3, n], fill: {choice: [-1.25, -1.0625, -0.875, 0.8125, 0.9375, 1.125]}}
    axis: {values: 1}

- name: cum_prod_columns
  op: CumProd
  seed: 1
  inputs: {x: {shape: [5, 17]}, axis: {values: 0, dtype: int32}}

# An exclusive scan cannot be made by taking each element back out.
- name: cum_prod_special
  op: CumProd
  seed: 1
  sweep: {exclusive: [0, 1]}
  requires_grad: []
  inputs: {x: {values: [[1.5, .nan, 2], [2, .inf, 1], [.inf, -.inf, 0]]}, axis: {values: 1}}

- name: cum_prod_int64
  op: CumProd
  seed: 1
  inputs: {x: {shape: [3, 7], dtype: int64, fill: {integers: [-400, 400]}}, axis: {values: 1}}

- name: cum_prod_zeros
  op: CumProd
  seed: 1
  sweep: {exclusive: [0, 1], reverse: [0, 1]}
  inputs:
    x: {values: [[2, 0, -3, 0.5, 1.5], [0, 2, 0, 3, -1], [2, -1, 3, 0.5, 0]]}
    axis: {values: 1}
