# ONNX Runtime's Attention and MultiHeadAttention.

- name: ms_attention
  op: com.microsoft.Attention
  seed: 1
  dtypes: [float32, float16]
  sweep: {num_heads: [2, 3]}
  inputs:
    x: &x {shape: [2, 5, 7]}
    weights: &weights {shape: [7, 36], fill: {normal: [0, 0.4]}}
    bias: &bias {shape: [36]}
    mask: {shape: [2, 5], dtype: int32, values: [[1, 1, 1, 1, 1], [1, 0, 1, 1, 0]]}

# A mild filter leaves the hidden keys some weight.
- name: ms_attention_lengths
  op: com.microsoft.Attention
  seed: 1
  attributes: {num_heads: 2, scale: 0.7, mask_filter_value: -2.0, qkv_hidden_sizes: [8, 8, 20]}
  inputs:
    x: *x
    weights: *weights
    bias: *bias
    ends: {shape: [2], dtype: int32, values: [5, 3]}

- name: ms_attention_left_padding
  op: com.microsoft.Attention
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {num_heads: 2}
  inputs:
    x: *x
    weights: *weights
    bias: *bias
    ends_then_starts: {shape: [4], dtype: int32, values: [5, 4, 2, 1]}
    past: null
    attention_bias: {shape: [1, 2, 5, 5]}

- name: ms_attention_past
  op: com.microsoft.Attention
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {num_heads: 2, unidirectional: 1}
  dims: {length: [1, 4]}
  outputs: [y, present]
  inputs:
    x: {shape: [2, length, 7]}
    weights: *weights
    bias: *bias
    mask: null
    past: {shape: [2, 2, 2, 3, 6]}

- name: ms_multi_head_attention
  op: com.microsoft.MultiHeadAttention
  seed: 1
  dtypes: [float32, float16]
  sweep: {num_heads: [2, 3]}
  inputs:
    q: &q {shape: [2, 3, 12]}
    k: &k {shape: [2, 5, 12]}
    v: {shape: [2, 5, 6]}
    bias: {shape: [30]}

- name: ms_multi_head_attention_masks
  op: com.microsoft.MultiHeadAttention
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {num_heads: 2, scale: 0.7, mask_filter_value: -2.0}
  inputs:
    q: *q
    k: *k
    v: *k
    bias: null
    mask: {shape: [2, 3, 5], dtype: int32, fill: {integers: [0, 1]}}
    attention_bias: {shape: [2, 1, 3, 5]}

- name: ms_multi_head_attention_past
  op: com.microsoft.MultiHeadAttention
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {num_heads: 2, unidirectional: 1}
  outputs: [y, present_key, present_value]
  inputs:
    q: *q
    k: *q
    v: *q
    bias: *bias
    mask: {shape: [2, 7], dtype: int32, values: [[1, 1, 1, 1, 1, 1, 1], [0, 0, 1, 1, 1, 1, 1]]}
    attention_bias: null
    past_key: {shape: [2, 2, 4, 6]}
    past_value: {shape: [2, 2, 4, 6]}

# Cross-attention after its first step: keys and values come as heads, and only Q gets its bias.
- name: ms_multi_head_attention_cached_keys
  op: com.microsoft.MultiHeadAttention
  seed: 1
  attributes: {num_heads: 2}
  inputs:
    q: *q
    k: {shape: [2, 2, 5, 6]}
    v: {shape: [2, 2, 5, 6]}
    bias: *bias
