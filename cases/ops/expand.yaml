# Expand, whose gradient sums over the copies.

- name: expand
  op: Expand
  seed: 1
  dims: {n: [0, 1, 129]}
  inputs:
    x: {shape: [3, 1]}
    shape: {values: [2, 3, n]}

- name: expand_both_ways
  op: Expand
  seed: 1
  inputs:
    x: {shape: [2, 1, 17]}
    shape: {values: [5, 1]}

- name: expand_scalar
  op: Expand
  seed: 1
  inputs:
    x: {shape: []}
    shape: {values: [7, 33]}

- name: expand_leading_opset8
  op: Expand
  seed: 1
  opset: 8
  inputs:
    x: {shape: [1, 17]}
    shape: {values: [65, 17]}

- name: expand_int64
  op: Expand
  seed: 1
  inputs:
    x: {shape: [3, 1, 2], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
    shape: {values: [1, 5, 1]}

- name: expand_bool
  op: Expand
  seed: 1
  inputs:
    x: {shape: [1, 9], dtype: bool}
    shape: {values: [3, 1, 1]}
