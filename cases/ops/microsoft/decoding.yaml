# ONNX Runtime's GroupQueryAttention and RotaryEmbedding.

- name: ms_group_query_attention_prompt
  op: com.microsoft.GroupQueryAttention
  seed: 1
  dtypes: [float32, float16]
  attributes: {num_heads: 4, kv_num_heads: 2}
  sweep: {local_window_size: [null, 2]}
  inputs:
    q: {shape: [2, 5, 32]}
    k: {shape: [2, 5, 16]}
    v: {shape: [2, 5, 16]}
    past_key: null
    past_value: null
    seqlens_k: {shape: [2], dtype: int32, values: [4, 4]}
    total: {shape: [], dtype: int32, values: 5}

# The rows have pasts of different lengths.
- name: ms_group_query_attention_step
  op: com.microsoft.GroupQueryAttention
  seed: 1
  attributes: {num_heads: 2, kv_num_heads: 1, do_rotary: 1, scale: 0.4}
  sweep: {rotary_interleaved: [0, 1]}
  inputs:
    q: {shape: [2, 1, 32]}
    k: {shape: [2, 1, 16]}
    v: {shape: [2, 1, 16]}
    past_key: {shape: [2, 1, 4, 16]}
    past_value: {shape: [2, 1, 4, 16]}
    seqlens_k: {shape: [2], dtype: int32, values: [4, 2]}
    total: {shape: [], dtype: int32, values: 5}
    cos: {shape: [6, 8], fill: {uniform: [-1, 1]}}
    sin: {shape: [6, 8], fill: {uniform: [-1, 1]}}

# The cache has room to spare.
- name: ms_group_query_attention_packed_chunk
  op: com.microsoft.GroupQueryAttention
  seed: 1
  attributes: {num_heads: 2, kv_num_heads: 1, softcap: 1.5, smooth_softmax: 1}
  inputs:
    qkv: {shape: [1, 3, 32]}
    k: null
    v: null
    past_key: {shape: [1, 1, 7, 8]}
    past_value: {shape: [1, 1, 7, 8]}
    seqlens_k: {shape: [1], dtype: int32, values: [4]}
    total: {shape: [], dtype: int32, values: 5}

- name: ms_group_query_attention_sinks
  op: com.microsoft.GroupQueryAttention
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {num_heads: 2, kv_num_heads: 1, do_rotary: 1, softcap: 3.0}
  inputs:
    q: {shape: [1, 2, 64]}
    k: {shape: [1, 2, 32]}
    v: {shape: [1, 2, 32]}
    past_key: {shape: [1, 1, 2, 32]}
    past_value: {shape: [1, 1, 2, 32]}
    seqlens_k: {shape: [1], dtype: int32, values: [3]}
    total: {shape: [], dtype: int32, values: 4}
    cos: {shape: [6, 8], fill: {uniform: [-1, 1]}}
    sin: {shape: [6, 8], fill: {uniform: [-1, 1]}}
    positions: {shape: [1, 2], values: [[5, 1]]}
    attention_bias: {shape: [1, 2, 2, 4]}
    sinks: {shape: [2]}

- name: ms_rotary_embedding
  op: com.microsoft.RotaryEmbedding
  seed: 1
  dtypes: [float32, float16]
  sweep: {interleaved: [0, 1]}
  inputs:
    x: {shape: [2, 3, 20]}
    positions: {shape: [2, 3], fill: {integers: [0, 6]}}
    cos: &angles {shape: [7, 5], fill: {uniform: [-1, 1]}}
    sin: *angles

- name: ms_rotary_embedding_partial
  op: com.microsoft.RotaryEmbedding
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {num_heads: 2, rotary_embedding_dim: 10}
  inputs:
    x: {shape: [2, 3, 28]}
    positions: {shape: [2, 3], fill: {integers: [0, 6]}}
    cos: *angles
    sin: *angles

- name: ms_rotary_embedding_offset
  op: com.microsoft.RotaryEmbedding
  seed: 1
  inputs:
    x: {shape: [2, 2, 3, 10]}
    first: {shape: [1], values: [4]}
    cos: *angles
    sin: *angles
