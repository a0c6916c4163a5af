# The products of a language model. One row, a few rows and many are different kernels.

- name: mat_mul_few_rows
  op: MatMul
  <<: &inference
    seed: 1
    dtypes: [float16, bfloat16]
    requires_grad: []
  dtypes: [float32, float16, bfloat16]
  dims: {rows: [1, 2, 5, 16]}
  inputs: {a: {shape: [1, rows, 320]}}
  parameters: {b: {shape: [320, 40]}}

# Multiples of 8, which tensor cores take, in tiles that are whole and not.
- name: mat_mul_prefill
  op: MatMul
  seed: 1
  dtypes: [float16, bfloat16]
  dims: {rows: [32, 136]}
  inputs: {a: {shape: [rows, 96]}}
  parameters: {b: {shape: [96, 72]}}

- name: gemm_one_row
  op: Gemm
  <<: *inference
  dtypes: [float32, float16, bfloat16]
  attributes: {transB: 1}
  inputs: {a: {shape: [1, 4096]}}
  parameters: {b: {shape: [9, 4096]}, c: {shape: [9]}}

- name: mat_mul_one_row_many_columns
  op: MatMul
  <<: *inference
  inputs: {a: {shape: [1, 8]}}
  parameters: {b: {shape: [8, 4099]}}

# The keys of one head serve a group of queries.
- name: mat_mul_grouped_heads
  op: MatMul
  <<: *inference
  inputs: {q: {shape: [2, 2, 3, 1, 64]}, k: {shape: [2, 2, 1, 64, 35]}}

# More products than one axis of a grid has blocks.
- name: mat_mul_many_vectors
  op: MatMul
  <<: *inference
  dtypes: [float32]
  inputs: {a: {shape: [65537, 2, 2]}, b: {shape: [65537, 2, 1]}}

# A short filter along a sequence, as in state-space and audio models.
- name: conv_long_sequence
  op: Conv
  <<: *inference
  dtypes: [float32]
  attributes: {pads: [3, 0]}
  inputs: {x: {shape: [1, 1, 65540]}}
  parameters: {w: {shape: [1, 1, 4]}}

# Products and partial sums pass the range of float16, and the results do not.
- name: mat_mul_cancelling
  op: MatMul
  <<: *inference
  dims: {rows: [1, 9]}
  inputs: {a: {shape: [rows, 512], fill: cancelling}, b: {shape: [512, 8], fill: 16}}

- name: gemm_scaled_into_range
  op: Gemm
  <<: *inference
  attributes: {alpha: 0.0078125, transB: 1}
  dims: {rows: [1, 9]}
  inputs: {a: {shape: [rows, 64], fill: large_products}, b: {shape: [8, 64], fill: large_products}}

# Each round has other weights of the same shape, as after an optimizer's step.
- name: mat_mul_changing_weights
  op: MatMul
  <<: &changing
    seed: 1
    repeat: 2
    inputs: {a: {shape: [4, 32]}, b: {shape: [32, 16]}}
- {name: gemm_changing_weights, op: Gemm, <<: *changing}

- name: swi_glu_outliers
  op: SwiGLU
  <<: *inference
  inputs: {gate: {shape: [1, 2752], fill: outliers}, up: {shape: [1, 2752]}}

# Without VNNI, x86 sums pairs of uint8 by int8 products in 16 bits.
- name: mat_mul_integer_extremes
  op: MatMulInteger
  seed: 1
  dims: {rows: [1, 5]}
  inputs: {a: {shape: [rows, 288], dtype: uint8, fill: extremes}}
  parameters: {b: {shape: [288, 17], dtype: int8, fill: extremes}}

- name: mat_mul_integer_signed_extremes
  op: MatMulInteger
  seed: 1
  dims: {rows: [1, 5]}
  inputs: {a: {shape: [rows, 288], dtype: int8, fill: extremes}}
  parameters: {b: {shape: [288, 17], dtype: int8, fill: extremes}}

# The sums pass 2^24, where float32 stops counting.
- name: mat_mul_integer_long_sums
  op: MatMulInteger
  seed: 1
  inputs: {a: {shape: [1, 4099], dtype: uint8, fill: {integers: [128, 255]}}}
  parameters: {b: {shape: [4099, 3], dtype: uint8, fill: {integers: [128, 255]}}}

- name: qlinear_mat_mul_one_row
  op: QLinearMatMul
  seed: 1
  inputs:
    a: {shape: [1, 288], dtype: uint8, fill: &bytes {integers: [0, 255]}}
    a_scale: {values: 0.02}
    a_zero: {dtype: uint8, values: 121}
    b: {shape: [288, 33], dtype: int8, fill: {integers: [-64, 63]}}
    b_scale: {shape: [33], fill: {uniform: [0.002, 0.006]}}
    b_zero: {shape: [33], dtype: int8, fill: 0}
    y_scale: {values: 0.1}
    y_zero: {dtype: uint8, values: 128}

# Each row has an odd number of blocks, so its packed zero points end in half a byte.
- name: dequantize_linear_odd_blocks_along_rows
  op: DequantizeLinear
  <<: &weights
    seed: 1
    dtypes: [float32, float16]
    requires_grad: []
  attributes: {axis: 1, block_size: 32}
  inputs:
    x: {shape: [5, 96], dtype: uint4, fill: {integers: [0, 15]}}
    scale: &scales {shape: [5, 3], fill: {uniform: [0.01, 0.1]}}
    zero: {shape: [5, 3], dtype: uint4, fill: {integers: [0, 15]}}

- name: dequantize_linear_odd_blocks_along_columns
  op: DequantizeLinear
  <<: *weights
  attributes: {axis: 0, block_size: 128}
  inputs:
    x: {shape: [600, 3], dtype: int4, fill: extremes}
    scale: *scales
    zero: {shape: [5, 3], dtype: int4, fill: extremes}

# A runtime may fuse these two into a product of 4-bit weights.
- name: dequantize_then_mat_mul
  <<: *weights
  dims: {rows: [1, 5]}
  inputs: {a: {shape: [rows, 160]}}
  parameters:
    w: {shape: [160, 3], dtype: uint4, fill: {integers: [0, 15]}}
    scale: *scales
    zero: {shape: [5, 3], dtype: uint4, fill: {integers: [0, 15]}}
  graph:
    - op: DequantizeLinear
      inputs: [w, scale, zero]
      outputs: [b]
      attributes: {axis: 0, block_size: 32}
    - {op: MatMul, inputs: [a, b], outputs: [y]}

- name: ms_mat_mul_4_bits_odd_blocks
  op: com.microsoft.MatMulNBits
  <<: *weights
  dims: {rows: [1, 5]}
  attributes: {K: 640, N: 17, block_size: 128}
  inputs: {a: {shape: [1, rows, 640]}}
  parameters:
    b: {shape: [17, 5, 64], dtype: uint8, fill: *bytes}
    scales: {shape: [17, 5], fill: {uniform: [0.01, 0.1]}}
    zeros: {shape: [17, 3], dtype: uint8, fill: *bytes}

- name: ms_mat_mul_8_bits_odd_blocks
  op: com.microsoft.MatMulNBits
  <<: *weights
  attributes: {K: 192, N: 17, block_size: 64, bits: 8}
  inputs: {a: {shape: [1, 1, 192]}}
  parameters:
    b: {shape: [17, 3, 64], dtype: uint8, fill: extremes}
    scales: {shape: [17, 3], fill: {uniform: [0.001, 0.01]}}

- name: dynamic_quantize_linear_outliers
  op: DynamicQuantizeLinear
  seed: 1
  inputs: {x: {shape: [1, 2048], fill: outliers}}
