# GroupedMatMul.

- name: grouped_mat_mul
  op: GroupedMatMul
  seed: 1
  dtypes: [float32, float16, bfloat16]
  dims: {rows: [0, 1, 9]}
  inputs:
    x: {shape: [rows, 17]}
    weights: {shape: [4, 17, 5]}
    groups: {shape: [rows, 2], fill: {integers: [0, 3]}}
    bias: {shape: [4, 5]}

# One group is never picked, and one twice by the same row.
- name: grouped_mat_mul_transposed
  op: GroupedMatMul
  seed: 1
  attributes: {transB: 1}
  inputs:
    x: {shape: [3, 7]}
    weights: {shape: [3, 5, 7]}
    groups: {dtype: int32, values: [[2, 2], [0, 2], [2, 0]]}
