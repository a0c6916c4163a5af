# Corners of windows, transforms, recurrent layers and quantised products.

# A pad is no cell, so it gets no gradient even where the whole window is -inf.
- name: max_pool_minus_inf_beside_a_pad
  op: MaxPool
  attributes: {kernel_shape: [2], pads: [1, 0]}
  inputs: {x: {values: [[[-.inf, 1, 2]]]}}

# A kernel may transform the imaginary parts of the outer bins too, and drop them afterwards.
- name: dft_to_a_real_signal_of_zeros
  op: DFT
  attributes: {inverse: 1, onesided: 1}
  inputs: {x: {values: [[[0, 1.5], [0, -0.7]]]}}

# The sums pass float16's range, and the results do not.
- name: ms_mat_mul_integer_to_float_large_sums
  op: com.microsoft.MatMulIntegerToFloat
  inputs:
    a: {shape: [2, 9], dtype: uint8, fill: {integers: [200, 255]}}
    b: {shape: [9, 3], dtype: uint8, fill: {integers: [200, 255]}}
    a_scale: {dtype: float16, values: 0.0625}
    b_scale: {dtype: float16, values: 0.03125}

# In a first prompt, only the first position is read.
- name: ms_group_query_attention_first_position
  op: com.microsoft.GroupQueryAttention
  attributes: {num_heads: 1, kv_num_heads: 1, do_rotary: 1}
  inputs:
    query: {shape: [2, 2, 48]}
    key: null
    value: null
    past_key: null
    past_value: null
    seqlens_k: {dtype: int32, values: [1, 1]}
    total_sequence_length: {dtype: int32, values: 2}
    cos_cache: {shape: [6, 8], fill: {uniform: [-1, 1]}}
    sin_cache: {shape: [6, 8], fill: {uniform: [-1, 1]}}
    position_ids: {dtype: int64, values: [[3, 0], [5, 1]]}

- name: ms_mat_mul_n_bits_int8_half
  op: com.microsoft.MatMulNBits
  dtypes: [float16]
  attributes: {K: 64, N: 9, block_size: 32, accuracy_level: 4}
  inputs: {a: {shape: [3, 64]}}
  parameters:
    b: {shape: [9, 2, 16], dtype: uint8, fill: {integers: [0, 255]}}
    scales: {shape: [9, 2], fill: {uniform: [0.02, 0.1]}}
