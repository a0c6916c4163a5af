# Einsum.

- name: einsum_product
  op: Einsum
  seed: 1
  attributes: {equation: "ij,jk->ik"}
  inputs: {a: {shape: [5, 33]}, b: {shape: [33, 7]}}

- name: einsum_attention
  op: Einsum
  seed: 1
  attributes: {equation: "bqhd,bkhd->bhqk"}
  inputs: {q: {shape: [2, 5, 3, 17]}, k: {shape: [2, 7, 3, 17]}}

- name: einsum_implicit
  op: Einsum
  seed: 1
  attributes: {equation: "kj, ji"}
  inputs: {a: {shape: [3, 5]}, b: {shape: [5, 3]}}

- name: einsum_ellipsis
  op: Einsum
  seed: 1
  attributes: {equation: "...ij,...jk->...ik"}
  inputs: {a: {shape: [2, 1, 3, 5]}, b: {shape: [1, 3, 5, 2]}}

- name: einsum_inner_ellipsis
  op: Einsum
  seed: 1
  attributes: {equation: "i...j,j"}
  inputs: {a: {shape: [3, 2, 3, 5]}, b: {shape: [5]}}

- name: einsum_diagonal
  op: Einsum
  seed: 1
  attributes: {equation: "iji->ji"}
  inputs: {a: {shape: [5, 3, 5]}}

- name: einsum_trace
  op: Einsum
  seed: 1
  attributes: {equation: "ii"}
  inputs: {a: {shape: [7, 7]}}

- name: einsum_transpose
  op: Einsum
  seed: 1
  attributes: {equation: "ijk->kij"}
  inputs: {a: {shape: [3, 3, 3]}}

- name: einsum_lone_label
  op: Einsum
  seed: 1
  attributes: {equation: "ij,kl->ik"}
  inputs: {a: {shape: [3, 5]}, b: {shape: [2, 7]}}

- name: einsum_inner
  op: Einsum
  seed: 1
  attributes: {equation: "i,i"}
  inputs: {a: {shape: [129]}, b: {shape: [129]}}

- name: einsum_scalar
  op: Einsum
  seed: 1
  attributes: {equation: ",ij->ji"}
  inputs: {a: {shape: []}, b: {shape: [3, 5]}}

- name: einsum_three
  op: Einsum
  seed: 1
  attributes: {equation: "bi,ijk,bj->bk"}
  inputs: {a: {shape: [3, 5]}, w: {shape: [5, 7, 2]}, b: {shape: [3, 7]}}

- name: einsum_no_terms
  op: Einsum
  seed: 1
  attributes: {equation: "ij,jk->ik"}
  inputs: {a: {shape: [3, 0]}, b: {shape: [0, 5]}}

- name: einsum_int64
  op: Einsum
  seed: 1
  attributes: {equation: "ij,kj->ik"}
  inputs:
    a: {shape: [3, 5], dtype: int64, fill: {integers: [-500000000, 500000000]}}
    b: {shape: [2, 5], dtype: int64, fill: {integers: [-500000000, 500000000]}}
