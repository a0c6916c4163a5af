# What runtimes fold into a matrix product, and near misses that they must leave alone. The
# matrices are square, so that a wrong fusion still has the right shape.
# Runtimes match patterns by operator version, and know the most of them at opset 17.

- name: transpose_then_gemm
  seed: 1
  opset: 17
  dims: {flag: [0, 1]}
  inputs: {a: {shape: [9, 9]}, b: {shape: [9, 9]}, c: {shape: [9]}}
  graph:
    - {op: Transpose, inputs: [a], outputs: [t], attributes: {perm: [1, 0]}}
    - {op: Gemm, inputs: [t, b, c], outputs: [y], attributes: {transA: flag, alpha: 0.5}}

- name: identity_transpose_then_gemm
  seed: 1
  opset: 17
  inputs: {a: {shape: [9, 9]}, b: {shape: [9, 9]}, c: {shape: [9]}}
  graph:
    - {op: Transpose, inputs: [a], outputs: [t], attributes: {perm: [0, 1]}}
    - {op: Gemm, inputs: [t, b, c], outputs: [y]}

- name: gemm_then_transpose
  seed: 1
  opset: 17
  inputs: {a: {shape: [9, 9]}, b: {shape: [9, 9]}}
  graph:
    - {op: Gemm, inputs: [a, b], outputs: [h], attributes: {transB: 1}}
    - {op: Transpose, inputs: [h], outputs: [y], attributes: {perm: [1, 0]}}

- name: transposes_then_mat_mul
  seed: 1
  opset: 17
  inputs: {a: {shape: [5, 5, 5]}, b: {shape: [5, 5, 5]}}
  graph:
    - {op: Transpose, inputs: [a], outputs: [last], attributes: {perm: [0, 2, 1]}}
    - {op: Transpose, inputs: [a], outputs: [batch], attributes: {perm: [1, 0, 2]}}
    - {op: Transpose, inputs: [b], outputs: [rotated], attributes: {perm: [1, 2, 0]}}
    - {op: Transpose, inputs: [b], outputs: [reversed]}
    - {op: MatMul, inputs: [last, b], outputs: [y1]}
    - {op: MatMul, inputs: [batch, b], outputs: [y2]}
    - {op: MatMul, inputs: [a, rotated], outputs: [y3]}
    - {op: MatMul, inputs: [a, reversed], outputs: [y4]}
  outputs: [y1, y2, y3, y4]

# The bias is by column, by row, or whole.
- name: mat_mul_bias_relu
  seed: 1
  opset: 17
  dims: {rows: [1, 9], columns: [1, 9]}
  inputs: {x: {shape: [9, 9]}}
  parameters: {w: {shape: [9, 9]}, bias: {shape: [rows, columns]}}
  graph:
    - {op: MatMul, inputs: [x, w], outputs: [h]}
    - {op: Add, inputs: [h, bias], outputs: [a]}
    - {op: Relu, inputs: [a], outputs: [y]}

- name: mat_mul_bias_second_consumer
  seed: 1
  opset: 17
  inputs: {x: {shape: [9, 9]}}
  parameters: {w: {shape: [9, 9]}, bias: {shape: [9]}}
  graph:
    - {op: MatMul, inputs: [x, w], outputs: [h]}
    - {op: Add, inputs: [h, bias], outputs: [a]}
    - {op: Mul, inputs: [a, h], outputs: [y]}

- name: scaled_mat_mul
  seed: 1
  opset: 17
  dims: {n: [1, 9]}
  inputs: {a: {shape: [2, 9, 9]}, b: {shape: [2, 9, 9]}}
  parameters: {scale: {shape: [n], fill: {uniform: [2, 4]}}}
  requires_grad: [a, b]
  graph:
    - {op: Mul, inputs: [a, scale], outputs: [s]}
    - {op: MatMul, inputs: [s, b], outputs: [h]}
    - {op: Div, inputs: [h, scale], outputs: [y]}

- name: attention_by_hand
  seed: 1
  opset: 17
  dims: {axis: [-1, -2]}
  inputs:
    q: {shape: [2, 2, 8, 8]}
    k: {shape: [2, 2, 8, 8]}
    v: {shape: [2, 2, 8, 8]}
    mask: {shape: [2, 1, 1, 8], fill: {choice: [0, 0, 0, -30]}}
  parameters: {scale: {shape: [], fill: 0.25}}
  requires_grad: [q, k, v]
  graph:
    - {op: Transpose, inputs: [k], outputs: [t], attributes: {perm: [0, 1, 3, 2]}}
    - {op: MatMul, inputs: [q, t], outputs: [scores]}
    - {op: Mul, inputs: [scores, scale], outputs: [scaled]}
    - {op: Add, inputs: [scaled, mask], outputs: [masked]}
    - {op: Softmax, inputs: [masked], outputs: [p], attributes: {axis: axis}}
    - {op: MatMul, inputs: [p, v], outputs: [y]}
