# MatMul. Signed data and short sums show a lost bit; long sums show the handling of blocks.

- name: mat_mul_depth
  op: MatMul
  seed: 1
  dims: {k: [1, 8, 33, 129, 1000, 4099]}
  inputs: {a: {shape: [7, k]}, b: {shape: [k, 17]}}

- name: mat_mul_tiles
  op: MatMul
  seed: 1
  dims: {m: [1, 65], k: 19, n: [1, 129]}
  inputs: {a: {shape: [m, k]}, b: {shape: [k, n]}}

- name: mat_mul_whole_tiles
  op: MatMul
  seed: 1
  dims: {k: [64, 192, 256]}
  inputs: {a: {shape: [16, k]}, b: {shape: [k, 32]}}

- name: mat_mul_stacks
  op: MatMul
  seed: 1
  inputs: {a: {shape: [2, 3, 5, 16]}, b: {shape: [2, 3, 16, 7]}}

- name: mat_mul_broadcast
  op: MatMul
  seed: 1
  inputs: {a: {shape: [2, 1, 5, 9]}, b: {shape: [3, 9, 7]}}

- name: mat_mul_stack_by_matrix
  op: MatMul
  seed: 1
  inputs: {a: {shape: [2, 3, 5, 33]}, b: {shape: [33, 17]}}

- name: mat_mul_stack_by_stack_of_one
  op: MatMul
  seed: 1
  inputs: {a: {shape: [3, 5, 9]}, b: {shape: [1, 1, 9, 7]}}

- name: mat_mul_matrix_by_stack
  op: MatMul
  seed: 1
  opset: 8
  inputs: {a: {shape: [5, 9]}, b: {shape: [3, 9, 7]}}

- name: mat_mul_vector_by_stack
  op: MatMul
  seed: 1
  inputs: {a: {shape: [17]}, b: {shape: [2, 17, 5]}}

- name: mat_mul_stack_by_vector
  op: MatMul
  seed: 1
  inputs: {a: {shape: [2, 5, 17]}, b: {shape: [17]}}

- name: mat_mul_vectors
  op: MatMul
  seed: 1
  inputs: {a: {shape: [33]}, b: {shape: [33]}}

- name: mat_mul_no_terms
  op: MatMul
  seed: 1
  inputs: {a: {shape: [2, 3, 0]}, b: {shape: [0, 5]}}

- name: mat_mul_no_matrices
  op: MatMul
  seed: 1
  inputs: {a: {shape: [0, 3, 4]}, b: {shape: [0, 4, 5]}}

# Every order of summation gives the same bits.
- name: mat_mul_exact
  op: MatMul
  seed: 1
  requires_grad: []
  tolerance: {rtol: 0, atol: 0}
  inputs:
    a: {shape: [2, 17, 257], fill: {integers: [-1, 1]}}
    b: {shape: [257, 9], fill: {integers: [-1, 1]}}

# 0 times infinity is NaN, so a kernel may not skip zeros.
- name: mat_mul_special
  op: MatMul
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[0.0, 1], [.inf, 2], [.nan, 0], [1, 2]]}
    b: {values: [[0.0, 1, -.inf], [1, -1, 1]]}

# Half types must accumulate in float32.
- name: mat_mul_half
  op: MatMul
  seed: 1
  dtypes: [float16, bfloat16]
  inputs: {a: {shape: [5, 1025]}, b: {shape: [1025, 7]}}

- name: mat_mul_int64
  op: MatMul
  seed: 1
  inputs:
    a: {shape: [3, 17], dtype: int64, fill: {integers: [-500000000, 500000000]}}
    b: {shape: [17, 5], dtype: int64, fill: {integers: [-500000000, 500000000]}}
