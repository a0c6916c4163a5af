# Gemm. Signed data and short sums show a lost bit; long sums show the handling of blocks.

- name: gemm_depth
  op: Gemm
  seed: 1
  dims: {k: [1, 8, 33, 129, 1000, 4099]}
  inputs: {a: {shape: [7, k]}, b: {shape: [k, 17]}, c: {shape: [17]}}

- name: gemm_tiles
  op: Gemm
  seed: 1
  attributes: {transB: 1}
  dims: {m: [1, 65], n: [1, 129]}
  inputs: {a: {shape: [m, 19]}, b: {shape: [n, 19]}, c: {shape: [n]}}

- name: gemm_first_transposed
  op: Gemm
  seed: 1
  attributes: {transA: 1, alpha: -1.5}
  inputs: {a: {shape: [13, 5]}, b: {shape: [13, 7]}}

- name: gemm_both_transposed
  op: Gemm
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {transA: 1, transB: 1, alpha: 0.3, beta: -2.5}
  inputs: {a: {shape: [13, 5]}, b: {shape: [7, 13]}, c: {shape: [5, 7]}}

# A transpose that is ignored changes no shape here.
- name: gemm_square
  op: Gemm
  seed: 1
  sweep: {transA: [0, 1], transB: [0, 1]}
  inputs: {a: {shape: [9, 9]}, b: {shape: [9, 9]}, c: {shape: [9]}}

- name: gemm_bias
  op: Gemm
  seed: 1
  attributes: {beta: 0.75}
  dims: {m: [1, 5], n: [1, 5]}
  inputs: {a: {shape: [5, 11]}, b: {shape: [11, 5]}, c: {shape: [m, n]}}

- name: gemm_scalar_bias
  op: Gemm
  seed: 1
  opset: 7
  inputs: {a: {shape: [3, 8]}, b: {shape: [8, 5]}, c: {shape: []}}

- name: gemm_zero_beta
  op: Gemm
  seed: 1
  attributes: {beta: 0.0}
  inputs: {a: {shape: [3, 8]}, b: {shape: [8, 5]}, c: {shape: [3, 5]}}

- name: gemm_no_terms
  op: Gemm
  seed: 1
  attributes: {beta: 2.0}
  inputs: {a: {shape: [3, 0]}, b: {shape: [0, 5]}, c: {shape: [5]}}

- name: gemm_no_rows
  op: Gemm
  seed: 1
  inputs: {a: {shape: [0, 3]}, b: {shape: [3, 5]}, c: {shape: [5]}}

# Every order of summation gives the same bits.
- name: gemm_exact
  op: Gemm
  seed: 1
  requires_grad: []
  tolerance: {rtol: 0, atol: 0}
  inputs:
    a: {shape: [17, 257], fill: {integers: [-1, 1]}}
    b: {shape: [257, 9], fill: {integers: [-1, 1]}}
    c: {shape: [9], fill: {integers: [-4, 4]}}

# 0 times infinity is NaN, so a kernel may not skip zeros.
- name: gemm_special
  op: Gemm
  seed: 1
  requires_grad: []
  inputs:
    a: {values: [[0.0, 1], [.inf, 2], [.nan, 0], [1, 2]]}
    b: {values: [[0.0, 1, -.inf], [1, -1, 1]]}

- name: gemm_int32
  op: Gemm
  seed: 1
  attributes: {alpha: 2.0, beta: -3.0}
  inputs:
    a: {shape: [3, 17], dtype: int32}
    b: {shape: [17, 5], dtype: int32}
    c: {shape: [5], dtype: int32}

- name: gemm_opset6
  op: Gemm
  seed: 1
  opset: 6
  attributes: {broadcast: 1}
  inputs: {a: {shape: [3, 5]}, b: {shape: [5, 7]}, c: {shape: [7]}}

- name: gemm_batch
  op: Gemm
  seed: 1
  opset: 29
  attributes: {alpha: 0.5, beta: -2.0}
  sweep: {transA: [0, 1]}
  inputs:
    a: {shape: [2, 3, 7, 7]}
    b: {shape: [7, 5]}
    c: {shape: [3, 1, 5]}

- name: gemm_batch_transposed
  op: Gemm
  seed: 1
  opset: 29
  attributes: {transA: 1, transB: 1}
  inputs:
    a: {shape: [2, 17, 3]}
    b: {shape: [5, 17]}

- name: gemm_vector
  op: Gemm
  seed: 1
  opset: 29
  attributes: {transA: 1}
  inputs:
    a: {shape: [17]}
    b: {shape: [17, 5]}
    c: {shape: [5]}
