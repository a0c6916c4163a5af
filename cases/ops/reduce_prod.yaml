# ReduceProd. Long products have factors near 1, to stay within float16.

- name: reduce_prod_axis
  op: ReduceProd
  seed: 1
  attributes: {keepdims: 0}
  dims: {axis: [0, 1, -1]}
  inputs: {x: {shape: [3, 5, 7]}, axes: {values: [axis]}}

- name: reduce_prod_apart
  op: ReduceProd
  seed: 1
  inputs:
    x: {shape: [3, 2, 5, 3], fill: {choice: [-1.25, -1.0625, -0.875, 0.8125, 0.9375, 1.125]}}
    axes: {values: [-2, 0]}

- name: reduce_prod_rows
  op: ReduceProd
  seed: 1
  dims: {n: [1, 17, 65]}
  inputs:
    x: {shape: [3, n], fill: {choice: [-1.25, -1.0625, -0.875, 0.8125, 0.9375, 1.125]}}
    axes: {values: [1]}

- name: reduce_prod_columns
  op: ReduceProd
  seed: 1
  inputs:
    x: {shape: [33, 65], fill: {choice: [-1.25, -1.0625, -0.875, 0.8125, 0.9375, 1.125]}}
    axes: {values: [0]}

- name: reduce_prod_no_axes
  op: ReduceProd
  seed: 1
  sweep: {noop_with_empty_axes: [0, 1]}
  inputs: {x: {shape: [2, 3, 5], fill: {choice: [-1.25, -1.0625, -0.875, 0.8125, 0.9375, 1.125]}}}

- name: reduce_prod_scalar
  op: ReduceProd
  seed: 1
  inputs: {x: {shape: []}}

- name: reduce_prod_of_nothing
  op: ReduceProd
  seed: 1
  inputs: {x: {shape: [2, 0, 3]}, axes: {values: [1]}}

- name: reduce_prod_axes_attribute
  op: ReduceProd
  seed: 1
  opset: 11
  attributes: {axes: [0, -1], keepdims: 0}
  inputs: {x: {shape: [2, 3, 5], fill: {choice: [-1.25, -1.0625, -0.875, 0.8125, 0.9375, 1.125]}}}

# Rows with no zero, one, two and four.
- name: reduce_prod_zeros
  op: ReduceProd
  seed: 1
  dims: {axis: [0, 1]}
  inputs:
    x: {values: [[2, -3, 0.5, 1.5], [2, 0, -3, 5], [0, 2, 0, 3], [-0.0, 0, 0, 0]]}
    axes: {values: [axis]}

- name: reduce_prod_special
  op: ReduceProd
  seed: 1
  requires_grad: []
  inputs:
    x: {values: [[1.5, .nan, 0], [.inf, 0, 2], [.inf, -2, 1], [-0.0, 3, 1]]}
    axes: {values: [1]}

- name: reduce_prod_int64
  op: ReduceProd
  seed: 1
  inputs:
    x: {shape: [5, 3], dtype: int64, fill: {integers: [-2000000, 2000000]}}
    axes: {values: [1]}
