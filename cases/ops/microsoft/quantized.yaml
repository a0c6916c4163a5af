# What ONNX Runtime's dynamic quantiser emits, QGemm, and its own QuantizeLinear and
# DequantizeLinear. Signed weights have 7 bits: mat_mul_integer_mixed_signs is the case for more.

- name: ms_dynamic_quantize_mat_mul
  op: com.microsoft.DynamicQuantizeMatMul
  seed: 1
  inputs:
    a: {shape: [2, 3, 33]}
    b: &signed {shape: [33, 12], dtype: int8, fill: {integers: [-64, 63]}}
    b_scale: &scales {shape: [12], fill: {uniform: [0.002, 0.006]}}
    b_zero: &zeros {shape: [12], dtype: int8, fill: {integers: [-8, 8]}}
    bias: {shape: [12]}

- name: ms_dynamic_quantize_mat_mul_per_tensor
  op: com.microsoft.DynamicQuantizeMatMul
  seed: 1
  inputs:
    a: {shape: [3, 33]}
    b: &unsigned {shape: [33, 12], dtype: uint8, fill: &bytes {integers: [0, 255]}}
    b_scale: &scale {shape: [], fill: {uniform: [0.01, 0.02]}}

- name: ms_mat_mul_integer_to_float
  op: com.microsoft.MatMulIntegerToFloat
  seed: 1
  inputs:
    a: &tokens {shape: [2, 3, 33], dtype: uint8, fill: *bytes}
    b: *signed
    a_scale: *scale
    b_scale: *scales
    a_zero: &zero {shape: [], dtype: uint8, fill: {integers: [120, 136]}}
    b_zero: *zeros
    bias: {shape: [12]}

- name: ms_q_attention
  op: com.microsoft.QAttention
  seed: 1
  attributes: {scale: 0.3, mask_filter_value: -2.0}
  sweep: {num_heads: [1, 2]}
  inputs:
    x: *tokens
    weights: *signed
    bias: {shape: [12]}
    x_scale: *scale
    weight_scale: *scales
    ends: {shape: [2], dtype: int32, values: [3, 2]}
    x_zero: *zero
    weight_zero: *zeros

- name: ms_q_attention_past
  op: com.microsoft.QAttention
  seed: 1
  attributes: {num_heads: 2, unidirectional: 1}
  outputs: [y, present]
  inputs:
    x: *tokens
    weights: *unsigned
    bias: {shape: [12]}
    x_scale: *scale
    weight_scale: {shape: [], values: 0.002}
    mask: null
    x_zero: *zero
    weight_zero: *zero
    past: {shape: [2, 2, 2, 4, 2]}

- name: ms_q_embed_layer_norm
  op: com.microsoft.QEmbedLayerNormalization
  seed: 1
  sweep: {epsilon: [null, 0.1]}
  inputs:
    ids: &ids {shape: [3, 5], dtype: int32, fill: {integers: [0, 32]}}
    segment_ids: *ids
    words: *unsigned
    positions: *unsigned
    segments: *unsigned
    gamma: {shape: [12], dtype: uint8, fill: *bytes}
    beta: {shape: [12], dtype: uint8, fill: *bytes}
    mask: {shape: [3, 5], dtype: int32, fill: mask}
    word_scale: *scale
    position_scale: *scale
    segment_scale: *scale
    gamma_scale: *scale
    beta_scale: *scale
    word_zero: *zero
    position_zero: *zero
    segment_zero: *zero
    gamma_zero: *zero
    beta_zero: *zero

- name: ms_q_gemm
  op: com.microsoft.QGemm
  seed: 1
  attributes: {alpha: 0.5, transA: 1}
  inputs:
    a: {shape: [33, 5], dtype: uint8, fill: *bytes}
    a_scale: *scale
    a_zero: *zero
    b: *signed
    b_scale: *scales
    b_zero: *zeros
    c: {shape: [12], dtype: int32, fill: {integers: [-9000, 9000]}}
    y_scale: *scale
    y_zero: *zero

- name: ms_q_gemm_to_float
  op: com.microsoft.QGemm
  seed: 1
  attributes: {transB: 1}
  inputs:
    a: {shape: [5, 12], dtype: uint8, fill: *bytes}
    a_scale: *scale
    a_zero: *zero
    b: *unsigned
    b_scale: *scale
    b_zero: *zero

- name: ms_quantize_linear
  op: com.microsoft.QuantizeLinear
  seed: 1
  attributes: {axis: 0}
  inputs:
    x: {shape: [12, 12], fill: {normal: [0, 0.3]}}
    scale: *scales
    zero: *zeros

- name: ms_quantize_linear_special
  op: com.microsoft.QuantizeLinear
  seed: 1
  dtypes: [float32, float16]
  inputs:
    x: {shape: [33], fill: {choice: [.nan, .inf, -.inf, 0, 3]}}
    scale: {shape: [], values: 0.5}
    zero: {shape: [], dtype: uint8, values: 0}

- name: ms_quantize_linear_16_bits
  op: com.microsoft.QuantizeLinear
  seed: 1
  inputs:
    x: {shape: [3, 33], fill: {normal: [0, 300]}}
    scale: *scale
    zero: &wide_zero {shape: [], dtype: uint16, values: 30000}

- name: ms_dequantize_linear
  op: com.microsoft.DequantizeLinear
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {axis: 0}
  inputs:
    x: {shape: [12, 12], dtype: int8, fill: {integers: [-128, 127]}}
    scale: *scales
    zero: *zeros

- name: ms_dequantize_linear_16_bits
  op: com.microsoft.DequantizeLinear
  seed: 1
  inputs:
    x: {shape: [3, 33], dtype: uint16, fill: {integers: [0, 65535]}}
    scale: *scale
    zero: *wide_zero
