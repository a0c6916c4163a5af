- name: attention
  seed: 1
  op: Attention
  dims: {queries: [1, 17], keys: [1, 33]}
  sweep: {is_causal: [0, 1]}
  inputs:
    q: {shape: [1, 2, queries, 5]}
    k: {shape: [1, 2, keys, 5]}
    v: {shape: [1, 2, keys, 3]}

- name: attention_long_and_wide
  seed: 1
  op: Attention
  inputs:
    q: {shape: [1, 1, 3, 17]}
    k: {shape: [1, 1, 129, 17]}
    v: {shape: [1, 1, 129, 2]}

- name: attention_packed_groups
  seed: 1
  op: Attention
  attributes: {q_num_heads: 4, kv_num_heads: 2, scale: 0.3}
  inputs:
    q: {shape: [2, 3, 12]}
    k: {shape: [2, 5, 6]}
    v: {shape: [2, 5, 4]}

- name: attention_packed_one_group
  seed: 1
  op: Attention
  attributes: {q_num_heads: 3, kv_num_heads: 1}
  inputs:
    q: {shape: [2, 3, 12]}
    k: {shape: [2, 5, 4]}
    v: {shape: [2, 5, 2]}

- name: attention_bool_mask
  seed: 1
  op: Attention
  sweep: {is_causal: [0, 1]}
  inputs:
    q: {shape: [2, 4, 3, 5]}
    k: {shape: [2, 2, 4, 5]}
    v: {shape: [2, 2, 4, 5]}
    mask: {dtype: bool, values: [[1, 0, 1, 1], [1, 0, 0, 1], [1, 1, 0, 0]]}

- name: attention_float_mask
  seed: 1
  op: Attention
  dims: {rows: [1, 2], heads: [1, 3]}
  inputs:
    q: {shape: [2, 3, 4, 5]}
    k: {shape: [2, 3, 7, 5]}
    v: {shape: [2, 3, 7, 2]}
    mask: {shape: [rows, heads, 4, 7]}

- name: attention_softcap_before_the_mask
  seed: 1
  op: Attention
  attributes: {softcap: 1.5}
  inputs:
    q: {shape: [1, 2, 2, 5], fill: {normal: [0, 2]}}
    k: {shape: [1, 2, 3, 5]}
    v: {shape: [1, 2, 3, 5]}
    mask: {values: [[0.5, -.inf, 0], [-.inf, -1, 2]]}

# Logits from 96 to 200, past the range of exp in float32, and exact even in bfloat16.
- name: attention_large_logits
  seed: 1
  op: Attention
  attributes: {scale: 1.0}
  inputs:
    q: {shape: [1, 2, 5, 4], fill: {integers: [1, 2]}}
    k: {shape: [1, 2, 7, 4], fill: {integers: [24, 25]}}
    v: {shape: [1, 2, 7, 3]}

- name: attention_cache
  seed: 1
  op: Attention
  attributes: {is_causal: 1}
  dims: {past: [0, 5]}
  outputs: 3
  inputs:
    q: {shape: [2, 4, 3, 5]}
    k: {shape: [2, 2, 3, 5]}
    v: {shape: [2, 2, 3, 3]}
    mask: null
    past_key: {shape: [2, 2, past, 5]}
    past_value: {shape: [2, 2, past, 3]}

- name: attention_stages
  seed: 1
  op: Attention
  dtypes: [float32, float16, bfloat16]
  attributes: {softcap: 2.0, softmax_precision: 11}
  sweep: {qk_matmul_output_mode: [0, 1, 2, 3]}
  outputs: 4
  inputs:
    q: {shape: [1, 2, 3, 5]}
    k: {shape: [1, 2, 3, 5]}
    v: {shape: [1, 2, 3, 3]}
    mask: {shape: [3, 5]}
    past_key: {shape: [1, 2, 2, 5]}
    past_value: {shape: [1, 2, 2, 3]}

- name: attention_padded_cache
  seed: 1
  op: Attention
  opset: 24
  dims: {masked: [5, 7]}
  inputs:
    q: {shape: [3, 2, 2, 5]}
    k: {shape: [3, 2, 7, 5]}
    v: {shape: [3, 2, 7, 3]}
    mask: {shape: [2, masked]}
    past_key: null
    past_value: null
    lengths: {dtype: int64, values: [5, 1, 3]}

- name: flex_attention
  seed: 1
  op: ai.onnx.preview.FlexAttention
  dims: {groups: [1, 2, 4]}
  inputs:
    q: {shape: [2, 4, 3, 5]}
    k: {shape: [2, groups, 17, 5]}
    v: {shape: [2, groups, 17, 3]}

- name: flex_attention_modified
  seed: 1
  inputs:
    q: {shape: [2, 2, 3, 5]}
    k: {shape: [2, 1, 7, 5]}
    v: {shape: [2, 1, 7, 3]}
    bias: {shape: [2, 3, 7]}
  graph:
    - op: ai.onnx.preview.FlexAttention
      inputs: [q, k, v]
      outputs: [y]
      attributes:
        scale: 0.7
        softmax_precision: 11
        score_mod:
          inputs: [scores]
          outputs: [biased]
          graph:
            - {op: CastLike, inputs: [bias, scores], outputs: [wide_bias]}
            - {op: Add, inputs: [scores, wide_bias], outputs: [biased]}
        prob_mod:
          inputs: [shares]
          outputs: [squares]
          graph: [{op: Mul, inputs: [shares, shares], outputs: [squares]}]

- name: attention_softmax_precision
  op: Attention
  seed: 1
  attributes: {softmax_precision: 10}
  inputs: {q: {shape: [1, 2, 3, 5]}, k: {shape: [1, 2, 17, 5]}, v: {shape: [1, 2, 17, 3]}}

- name: flex_attention_softmax_precision
  op: ai.onnx.preview.FlexAttention
  seed: 1
  attributes: {softmax_precision: 10}
  inputs: {q: {shape: [1, 2, 3, 5]}, k: {shape: [1, 2, 17, 5]}, v: {shape: [1, 2, 17, 3]}}

# The mask hides all keys from the second query, and with is_causal from the first. Both give zeros.
- name: attention_row_with_no_key
  op: Attention
  seed: 1
  attributes: {is_causal: 1}
  inputs:
    q: {shape: [1, 2, 3, 5]}
    k: {shape: [1, 2, 4, 5]}
    v: {shape: [1, 2, 4, 3]}
    mask: {dtype: bool, values: [[0, 1, 1, 1], [0, 0, 0, 0], [1, 0, 1, 0]]}

- name: attention_row_of_minus_infinity
  op: Attention
  seed: 1
  inputs:
    q: {shape: [1, 2, 2, 5]}
    k: {shape: [1, 2, 3, 5]}
    v: {shape: [1, 2, 3, 3]}
    mask: {values: [[-.inf, -.inf, -.inf], [0.5, -.inf, -1]]}

# The queries end at their sample's length, so the last sample's first query sees nothing.
- name: attention_causal_padded_cache
  op: Attention
  seed: 1
  opset: 24
  attributes: {is_causal: 1}
  inputs:
    q: {shape: [3, 2, 3, 5]}
    k: {shape: [3, 1, 7, 5]}
    v: {shape: [3, 1, 7, 3]}
    mask: null
    past_key: null
    past_value: null
    lengths: {dtype: int64, values: [7, 4, 2]}

# Slots past the length take no part. A kernel that weighs them by 0 gives NaN.
- name: attention_unwritten_cache
  op: Attention
  seed: 1
  opset: 24
  inputs:
    q: {shape: [1, 2, 2, 2]}
    k: {values: [[[[0.5, -1], [1, 0.25], [-0.5, 2], [.nan, .nan], [.inf, -.inf]]]]}
    v: {values: [[[[1, 2], [-3, 4], [0.5, -1], [.nan, .nan], [.inf, -.inf]]]]}
    mask: null
    past_key: null
    past_value: null
    lengths: {dtype: int64, values: [3]}

- name: attention_window
  op: Attention
  seed: 1
  opset: 25
  sweep: {left_window_size: [-1, 2], right_window_size: [0, 1]}
  inputs:
    q: {shape: [1, 2, 9, 5]}
    k: {shape: [1, 1, 6, 5]}
    v: {shape: [1, 1, 6, 3]}

- name: attention_window_after_the_past
  op: Attention
  seed: 1
  opset: 25
  attributes: {is_causal: 1, left_window_size: 3}
  outputs: 3
  inputs:
    q: {shape: [1, 2, 3, 5]}
    k: {shape: [1, 2, 3, 5]}
    v: {shape: [1, 2, 3, 3]}
    mask: null
    past_key: {shape: [1, 2, 5, 5]}
    past_value: {shape: [1, 2, 5, 3]}

- name: attention_window_in_a_padded_cache
  op: Attention
  seed: 1
  opset: 25
  attributes: {left_window_size: 1, right_window_size: 2, softcap: 2.0}
  sweep: {qk_matmul_output_mode: [1, 3]}
  outputs: [y, "", "", scores]
  inputs:
    q: {shape: [2, 2, 2, 5]}
    k: {shape: [2, 2, 7, 5]}
    v: {shape: [2, 2, 7, 3]}
    mask: null
    past_key: null
    past_value: null
    lengths: {dtype: int64, values: [6, 3]}
