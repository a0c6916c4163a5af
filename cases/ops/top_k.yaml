# TopK.

- name: top_k_axis
  op: TopK
  seed: 1
  sweep: {axis: [0, -2], largest: [0, 1]}
  inputs: {x: {shape: [5, 7, 3]}, k: {values: [3]}}

- name: top_k_rows
  op: TopK
  seed: 1
  dims: {k: [1, 17, 129]}
  inputs: {x: {shape: [3, 129]}, k: {values: [k]}}

- name: top_k_none
  op: TopK
  seed: 1
  inputs: {x: {shape: [3, 5]}, k: {values: [0]}}

# Of equal elements the first comes first.
- name: top_k_ties
  op: TopK
  seed: 1
  sweep: {largest: [0, 1]}
  inputs: {x: {shape: [5, 33], fill: {integers: [-2, 2]}}, k: {values: [9]}}

# Any order is valid.
- name: top_k_unsorted
  op: TopK
  seed: 1
  attributes: {sorted: 0}
  dims: {k: [5, 40]}
  inputs: {x: {shape: [3, 65]}, k: {values: [k]}}

- name: top_k_infinities
  op: TopK
  seed: 1
  requires_grad: []
  inputs: {x: {shape: [5, 7], fill: {choice: [-.inf, -1, -0.0, 0, 1, .inf]}}, k: {values: [6]}}

- name: top_k_int64
  op: TopK
  seed: 1
  inputs:
    x: {shape: [3, 17], dtype: int64, fill: {choice: [-9007199254740993, -4294967297, -2147483649, -1, 2147483648, 4294967296, 9007199254740992, 9007199254740993]}}
    k: {values: [9]}

- name: top_k_k_attribute
  op: TopK
  seed: 1
  opset: 9
  attributes: {k: 2}
  inputs: {x: {shape: [3, 7]}}

- name: top_k_k_attribute_one
  op: TopK
  seed: 1
  opset: 9
  attributes: {k: 1}
  inputs: {x: {shape: [3, 17]}}
