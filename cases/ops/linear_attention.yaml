# Keys are about one long, as the delta rules need.
- name: linear_attention_gated_delta
  seed: 1
  op: LinearAttention
  attributes: {q_num_heads: 4, kv_num_heads: 2}
  dims: {length: [1, 5], decays: [2, 6], rates: [1, 2]}
  inputs:
    query: {shape: [2, length, 12]}
    key: {shape: [2, length, 6], fill: {uniform: [-0.8, 0.8]}}
    value: {shape: [2, length, 10]}
    past: {shape: [2, 2, 3, 5]}
    decay: {shape: [2, length, decays], fill: {uniform: [-1, 0]}}
    beta: {shape: [2, length, rates], fill: {uniform: [0, 1]}}

- name: linear_attention_linear
  seed: 1
  op: LinearAttention
  attributes: {q_num_heads: 2, kv_num_heads: 1, update_rule: linear, scale: 0.3}
  inputs:
    query: {shape: [1, 7, 34]}
    key: {shape: [1, 7, 17]}
    value: {shape: [1, 7, 3]}

- name: linear_attention_gated
  seed: 1
  op: LinearAttention
  attributes: {q_num_heads: 2, kv_num_heads: 2, update_rule: gated}
  inputs:
    query: {shape: [2, 5, 6]}
    key: {shape: [2, 5, 6]}
    value: {shape: [2, 5, 4]}
    past: null
    decay: {shape: [2, 5, 6], fill: {uniform: [-8, 0]}}

- name: linear_attention_delta_over_chunks
  seed: 1
  op: LinearAttention
  attributes: {q_num_heads: 1, kv_num_heads: 1, update_rule: delta, chunk_size: 8}
  inputs:
    query: {shape: [1, 17, 3]}
    key: {shape: [1, 17, 3], fill: {uniform: [-0.8, 0.8]}}
    value: {shape: [1, 17, 2]}
    past: {shape: [1, 1, 3, 2]}
    decay: null
    beta: {shape: [1, 17, 1], fill: {uniform: [0, 1]}}

- name: linear_attention_value_heads_and_states
  op: LinearAttention
  seed: 1
  dtypes: [float32, float16, bfloat16]
  opset: 29
  attributes: {q_num_heads: 2, kv_num_heads: 2, v_num_heads: 4}
  dims: {length: [0, 3]}
  outputs: 3
  inputs:
    query: {shape: [2, length, 6]}
    key: {shape: [2, length, 6], fill: {uniform: [-0.8, 0.8]}}
    value: {shape: [2, length, 8]}
    past: {shape: [2, 4, 3, 2]}
    decay: {shape: [2, length, 12], fill: {uniform: [-2, 0]}}
    beta: {shape: [2, length, 4], fill: {uniform: [0, 1]}}
