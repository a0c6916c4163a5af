# ONNX Runtime's MatMulNBits and GatherBlockQuantized. Each row has three blocks, so its packed zero
# points end in a spare part of a byte.

- name: ms_mat_mul_4_bits
  op: com.microsoft.MatMulNBits
  seed: 1
  dtypes: [float32, float16, bfloat16]
  dims: {rows: [1, 3]}
  attributes: {K: 41, N: 5, block_size: 16}
  inputs:
    a: {shape: [2, rows, 41]}
    b: {shape: [5, 3, 8], dtype: uint8, fill: &bytes {integers: [0, 255]}}
    scales: {shape: [5, 3], fill: &scales {uniform: [0.05, 0.2]}}
    zeros: {shape: [5, 2], dtype: uint8, fill: *bytes}
    groups: null
    bias: {shape: [5]}

- name: ms_mat_mul_4_bits_symmetric
  op: com.microsoft.MatMulNBits
  seed: 1
  attributes: {K: 96, N: 3, block_size: 32}
  inputs:
    a: {shape: [2, 96]}
    b: {shape: [3, 3, 16], dtype: uint8, fill: *bytes}
    scales: {shape: [9], fill: *scales}

- name: ms_mat_mul_4_bits_float_zeros
  op: com.microsoft.MatMulNBits
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {K: 48, N: 3, block_size: 16}
  inputs:
    a: {shape: [2, 48]}
    b: {shape: [3, 3, 8], dtype: uint8, fill: *bytes}
    scales: {shape: [3, 3], fill: *scales}
    zeros: {shape: [3, 3], fill: {uniform: [5, 10]}}

# A kernel may quantise `a` to int8.
- name: ms_mat_mul_4_bits_by_int8
  op: com.microsoft.MatMulNBits
  seed: 1
  dims: {rows: [1, 7]}
  attributes: {K: 90, N: 33, block_size: 32, accuracy_level: 4}
  inputs:
    a: {shape: [rows, 90]}
  parameters:
    b: {shape: [33, 3, 16], dtype: uint8, fill: *bytes}
    scales: {shape: [33, 3], fill: *scales}

- name: ms_mat_mul_8_bits
  op: com.microsoft.MatMulNBits
  seed: 1
  attributes: {K: 48, N: 3, block_size: 16, bits: 8}
  inputs:
    a: {shape: [2, 48]}
    b: {shape: [3, 3, 16], dtype: uint8, fill: *bytes}
    scales: {shape: [3, 3], fill: *scales}
    zeros: {shape: [3, 3], dtype: uint8, fill: *bytes}

- name: ms_mat_mul_2_bits
  op: com.microsoft.MatMulNBits
  seed: 1
  attributes: {K: 48, N: 3, block_size: 16, bits: 2}
  inputs:
    a: {shape: [2, 48]}
    b: {shape: [3, 3, 4], dtype: uint8, fill: *bytes}
    scales: {shape: [3, 3], fill: *scales}

- name: ms_gather_blocks_uint4
  op: com.microsoft.GatherBlockQuantized
  seed: 1
  dtypes: [float32, float16]
  attributes: {block_size: 16}
  inputs:
    data: {shape: [7, 41], dtype: uint4, fill: {integers: [0, 15]}}
    indices: &indices {shape: [2, 3], fill: {integers: [-7, 6]}}
    scales: {shape: [7, 3], fill: *scales}
    zeros: {shape: [7, 3], dtype: uint4, fill: {integers: [0, 15]}}

- name: ms_gather_blocks_uint4_no_zeros
  op: com.microsoft.GatherBlockQuantized
  seed: 1
  attributes: {block_size: 16}
  inputs:
    data: {shape: [7, 41], dtype: uint4, fill: {integers: [0, 15]}}
    indices: *indices
    scales: {shape: [7, 3], fill: *scales}

- name: ms_gather_blocks_int4_axes
  op: com.microsoft.GatherBlockQuantized
  seed: 1
  attributes: {block_size: 16, quantize_axis: 0}
  sweep: {gather_axis: [0, 1]}
  inputs:
    data: {shape: [41, 7], dtype: int4, fill: {integers: [-8, 7]}}
    indices: *indices
    scales: {shape: [3, 7], fill: *scales}

- name: ms_gather_blocks_packed
  op: com.microsoft.GatherBlockQuantized
  seed: 1
  attributes: {block_size: 16}
  inputs:
    data: {shape: [7, 24], dtype: uint8, fill: *bytes}
    indices: *indices
    scales: {shape: [7, 3], fill: *scales}
    zeros: {shape: [7, 2], dtype: uint8, fill: *bytes}

- name: ms_gather_blocks_8_bits
  op: com.microsoft.GatherBlockQuantized
  seed: 1
  attributes: {block_size: 16, bits: 8}
  inputs:
    data: {shape: [7, 48], dtype: uint8, fill: *bytes}
    indices: *indices
    scales: {shape: [7, 3], fill: *scales}
