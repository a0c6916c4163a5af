# Attention at the sizes and in the types for which fused kernels are dispatched. Those walk over
# queries and keys in tiles of 32 to 128, so the lengths here end within a tile.

# Training and prefill. Each head size is a kernel of its own.
- name: attention_prefill
  op: Attention
  <<: &half
    seed: 1
    dtypes: [float16, bfloat16]
  attributes: {is_causal: 1}
  dims: {size: [64, 128]}
  inputs:
    q: {shape: [1, 2, 67, size]}
    k: {shape: [1, 1, 67, size]}
    v: {shape: [1, 1, 67, size]}

# With no mask, nothing else hides what fills the last tile.
- name: attention_ragged_tiles
  op: Attention
  <<: *half
  dims: {size: [64, 80, 96, 128, 256]}
  inputs:
    q: {shape: [1, 1, 9, size]}
    k: {shape: [1, 1, 37, size]}
    v: {shape: [1, 1, 37, size]}

# Whole tiles take a path with no bounds checks.
- name: attention_whole_tiles
  op: Attention
  <<: &inference
    seed: 1
    dtypes: [float32, float16, bfloat16]
    requires_grad: []
  sweep: {is_causal: [0, 1]}
  inputs: {q: {shape: [1, 1, 128, 64]}, k: {shape: [1, 1, 128, 64]}, v: {shape: [1, 1, 128, 64]}}

- name: attention_cross
  op: Attention
  <<: *half
  inputs: {q: {shape: [2, 1, 70, 128]}, k: {shape: [2, 1, 40, 128]}, v: {shape: [2, 1, 40, 128]}}

# Tiles above the diagonal are skipped, and those below it need no mask.
- name: attention_prefill_many_tiles
  op: Attention
  <<: *inference
  dtypes: [float32, bfloat16]
  attributes: {is_causal: 1}
  inputs: {q: {shape: [1, 1, 261, 64]}, k: {shape: [1, 1, 261, 64]}, v: {shape: [1, 1, 261, 64]}}

- name: attention_short_prompt
  op: Attention
  <<: *inference
  dtypes: [float16, bfloat16]
  attributes: {is_causal: 1}
  dims: {size: [40, 72, 80, 96, 112, 160, 256]}
  inputs:
    q: {shape: [1, 2, 18, size]}
    k: {shape: [1, 1, 18, size]}
    v: {shape: [1, 1, 18, size]}

- name: attention_more_queries_than_keys
  op: Attention
  <<: *half
  attributes: {is_causal: 1}
  inputs: {q: {shape: [1, 1, 131, 32]}, k: {shape: [1, 1, 5, 32]}, v: {shape: [1, 1, 5, 32]}}

- name: attention_narrower_values
  op: Attention
  <<: *half
  attributes: {is_causal: 1, scale: 0.1}
  inputs: {q: {shape: [1, 1, 19, 192]}, k: {shape: [1, 1, 19, 192]}, v: {shape: [1, 1, 19, 128]}}

- name: attention_packed_prefill
  op: Attention
  <<: *half
  attributes: {is_causal: 1, q_num_heads: 4, kv_num_heads: 2}
  inputs: {q: {shape: [2, 9, 256]}, k: {shape: [2, 9, 128]}, v: {shape: [2, 9, 128]}}

# Decoding: the heads of a group take the place of rows, and long keys are split among blocks.
- name: attention_decode
  op: Attention
  <<: *inference
  dtypes: [float16, bfloat16]
  dims: {size: [64, 80, 96, 128, 256]}
  inputs:
    q: {shape: [1, 8, 1, size]}
    k: {shape: [1, 2, 67, size]}
    v: {shape: [1, 2, 67, size]}

- name: attention_decode_long_keys
  op: Attention
  <<: *inference
  dtypes: [float32, bfloat16]
  inputs:
    q: {shape: [1, 6, 1, 64], fill: {normal: [0, 2]}}
    k: {shape: [1, 2, 1031, 64]}
    v: {shape: [1, 2, 1031, 64]}

- name: attention_decode_long_masked_keys
  op: Attention
  <<: *inference
  dtypes: [float16]
  inputs:
    q: {shape: [1, 8, 2, 64], fill: {normal: [0, 2]}}
    k: {shape: [1, 1, 4099, 64]}
    v: {shape: [1, 1, 4099, 64]}
    mask: {shape: [2, 4099], dtype: bool, fill: {band: [2500, 0]}}

- name: attention_decode_whole_pages
  op: Attention
  <<: *inference
  dtypes: [float16]
  inputs: {q: {shape: [2, 4, 1, 128]}, k: {shape: [2, 1, 512, 128]}, v: {shape: [2, 1, 512, 128]}}

- name: attention_decode_groups
  op: Attention
  <<: *inference
  dtypes: [float16, bfloat16]
  dims: {heads: [2, 14, 32], queries: [1, 3]}
  inputs:
    q: {shape: [2, heads, queries, 64]}
    k: {shape: [2, 2, 35, 64]}
    v: {shape: [2, 2, 35, 64]}

- name: attention_after_a_past
  op: Attention
  <<: *inference
  dtypes: [float32, float16]
  attributes: {is_causal: 1}
  dims: {new: [1, 5, 35]}
  outputs: 3
  inputs:
    q: {shape: [1, 4, new, 64]}
    k: {shape: [1, 1, new, 64]}
    v: {shape: [1, 1, new, 64]}
    mask: null
    past_key: {shape: [1, 1, 128, 64]}
    past_value: {shape: [1, 1, 128, 64]}

# One cache for sequences of very different lengths. Its end was never written.
- name: attention_decode_padded_cache
  op: Attention
  <<: *inference
  opset: 24
  inputs:
    q: {shape: [4, 4, 1, 64]}
    k: {shape: [4, 1, 160, 64], fill: {nan_padding: [2, 129]}}
    v: {shape: [4, 1, 160, 64], fill: {nan_padding: [2, 129]}}
    mask: null
    past_key: null
    past_value: null
    lengths: {dtype: int64, values: [129, 1, 64, 0]}

- name: attention_chunk_in_a_padded_cache
  op: Attention
  <<: *inference
  opset: 24
  attributes: {is_causal: 1}
  inputs:
    q: {shape: [2, 2, 7, 64]}
    k: {shape: [2, 1, 96, 64]}
    v: {shape: [2, 1, 96, 64]}
    mask: null
    past_key: null
    past_value: null
    lengths: {dtype: int64, values: [67, 7]}

# Whole tiles of keys are hidden, before or after those that count.
- name: attention_sliding_window
  op: Attention
  <<: *half
  opset: 25
  attributes: {is_causal: 1, left_window_size: 31}
  inputs: {q: {shape: [1, 1, 101, 32]}, k: {shape: [1, 1, 101, 32]}, v: {shape: [1, 1, 101, 32]}}

- name: attention_decode_in_a_window
  op: Attention
  <<: *inference
  opset: 25
  attributes: {is_causal: 1, left_window_size: 64, softcap: 2.0}
  inputs:
    q: {shape: [1, 4, 1, 64]}
    k: {shape: [1, 1, 1, 64]}
    v: {shape: [1, 1, 1, 64]}
    mask: null
    past_key: {shape: [1, 1, 200, 64]}
    past_value: {shape: [1, 1, 200, 64]}
  outputs: 3

- name: attention_band_mask
  op: Attention
  <<: *half
  inputs:
    q: {shape: [1, 1, 9, 64]}
    k: {shape: [1, 1, 163, 64]}
    v: {shape: [1, 1, 163, 64]}
    mask: {shape: [9, 163], dtype: bool, fill: {band: [20, 0]}}

- name: attention_padded_on_the_left
  op: Attention
  <<: *inference
  inputs:
    q: {shape: [1, 8, 1, 64]}
    k: {shape: [1, 1, 259, 64]}
    v: {shape: [1, 1, 259, 64]}
    mask: {shape: [1, 8, 1, 259], fill: masked_start}

- name: attention_padded_on_the_right
  op: Attention
  <<: *inference
  inputs:
    q: {shape: [3, 2, 3, 64]}
    k: {shape: [3, 1, 131, 64]}
    v: {shape: [3, 1, 131, 64]}
    mask: {shape: [3, 1, 3, 131], dtype: bool, fill: masked_end}

- name: attention_hidden_rows
  op: Attention
  <<: *half
  inputs:
    q: {shape: [1, 2, 5, 64]}
    k: {shape: [1, 1, 69, 64]}
    v: {shape: [1, 1, 69, 64]}
    mask: {shape: [5, 69], fill: masked_rows}

# Exporters hide a key with the lowest number of float16, and ALiBi adds a bias for each head.
- name: attention_finite_mask
  op: Attention
  <<: *inference
  inputs:
    q: {shape: [1, 2, 5, 64]}
    k: {shape: [1, 1, 69, 64]}
    v: {shape: [1, 1, 69, 64]}
    mask: {shape: [5, 69], fill: {choice: [0, -65504]}}

- name: attention_bias_for_each_head
  op: Attention
  <<: *half
  inputs:
    q: {shape: [1, 2, 5, 64]}
    k: {shape: [1, 1, 69, 64]}
    v: {shape: [1, 1, 69, 64]}
    mask: {shape: [1, 2, 5, 69], fill: {uniform: [-8, 0]}}

# What is in range in the result need not be on the way.
- name: attention_large_products
  op: Attention
  <<: *inference
  dtypes: [float16]
  attributes: {scale: 0.0009765625}
  dims: {queries: [1, 17]}
  inputs:
    q: {shape: [1, 2, queries, 64], fill: large_products}
    k: {shape: [1, 1, 64, 64], fill: large_products}
    v: {shape: [1, 1, 64, 64]}

- name: attention_large_values
  op: Attention
  <<: *inference
  dtypes: [float16]
  dims: {queries: [1, 17]}
  inputs:
    q: {shape: [1, 2, queries, 64], fill: {normal: [0, 0.25]}}
    k: {shape: [1, 1, 69, 64]}
    v: {shape: [1, 1, 69, 64], fill: {uniform: [10000, 30000]}}

# Every score is near -35, or near 35: far from the 0 at which padding and a careless maximum lie.
- name: attention_low_scores
  op: Attention
  <<: *half
  inputs:
    q: {shape: [1, 2, 5, 64], fill: {uniform: [1, 2]}}
    k: {shape: [1, 1, 37, 64], fill: {uniform: [-4, -2]}}
    v: {shape: [1, 1, 37, 64]}

- name: attention_high_scores
  op: Attention
  <<: *half
  inputs:
    q: {shape: [1, 2, 5, 64], fill: {uniform: [1, 2]}}
    k: {shape: [1, 1, 37, 64], fill: {uniform: [2, 4]}}
    v: {shape: [1, 1, 37, 64]}

# The maximum moves by much from tile to tile, so what was summed before must be scaled down.
- name: attention_peaked_scores
  op: Attention
  <<: *inference
  inputs:
    q: {shape: [1, 2, 9, 64], fill: {normal: [0, 12]}}
    k: {shape: [1, 1, 261, 64]}
    v: {shape: [1, 1, 261, 64]}

- name: attention_capped_scores
  op: Attention
  <<: *half
  attributes: {softcap: 30.0}
  inputs:
    q: {shape: [1, 2, 5, 128], fill: {normal: [0, 20]}}
    k: {shape: [1, 1, 19, 128]}
    v: {shape: [1, 1, 19, 128]}

- name: ms_group_query_attention_decode
  op: com.microsoft.GroupQueryAttention
  <<: *inference
  attributes: {num_heads: 4, kv_num_heads: 1, do_rotary: 1}
  sweep: {local_window_size: [null, 33]}
  inputs:
    q: {shape: [2, 1, 256]}
    k: {shape: [2, 1, 64]}
    v: {shape: [2, 1, 64]}
    past_key: {shape: [2, 1, 130, 64]}
    past_value: {shape: [2, 1, 130, 64]}
    seqlens_k: {shape: [2], dtype: int32, values: [130, 64]}
    total: {shape: [], dtype: int32, values: 131}
    cos: {shape: [131, 32], fill: {uniform: [-1, 1]}}
    sin: {shape: [131, 32], fill: {uniform: [-1, 1]}}

- name: ms_multi_head_attention_ragged_tiles
  op: com.microsoft.MultiHeadAttention
  <<: *inference
  attributes: {num_heads: 2}
  inputs: {q: {shape: [1, 9, 160]}, k: {shape: [1, 69, 160]}, v: {shape: [1, 69, 160]}}

- name: tensor_scatter_decode
  op: TensorScatter
  <<: *inference
  inputs:
    cache: {shape: [2, 1, 259, 16]}
    update: {shape: [2, 1, 1, 16]}
    write_indices: {values: [258, 128]}
