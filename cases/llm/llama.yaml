# One block of a Llama between its embedding and its head, with a key-value cache: a step of
# decoding, and a chunk of a prompt. Two query heads of size 64 share one head of keys and values.
- name: llama_with_cache
  seed: 1
  opset: 23
  dtypes: [float32, float16, bfloat16]
  dims: {new: [1, 5], past: 66}
  requires_grad: []
  inputs:
    ids: {shape: [1, new], dtype: int64, fill: {integers: [0, 49]}}
    positions: {shape: [1, new], dtype: int64, fill: {integers: [past, 70]}}
    past_key: {shape: [1, 1, past, 64]}
    past_value: {shape: [1, 1, past, 64]}
  parameters:
    embedding: {shape: [50, 32]}
    cos: &table {shape: [71, 32], fill: {uniform: [-1, 1]}}
    sin: *table
    attention_norm: &norm {shape: [32], fill: {normal: [1, 0.1]}}
    wq: {shape: [32, 128], fill: &weights {normal: [0, 0.15]}}
    wk: {shape: [32, 64], fill: *weights}
    wv: {shape: [32, 64], fill: *weights}
    wo: {shape: [128, 32], fill: *weights}
    mlp_norm: *norm
    w_gate: {shape: [32, 88], fill: *weights}
    w_up: {shape: [32, 88], fill: *weights}
    w_down: {shape: [88, 32], fill: *weights}
    final_norm: *norm
  graph:
    - {op: Gather, inputs: [embedding, ids], outputs: [x]}
    - {op: RMSNormalization, inputs: [x, attention_norm], outputs: [a]}
    - {op: MatMul, inputs: [a, wq], outputs: [q]}
    - {op: MatMul, inputs: [a, wk], outputs: [k]}
    - {op: MatMul, inputs: [a, wv], outputs: [v]}
    - op: RotaryEmbedding
      inputs: [q, cos, sin, positions]
      outputs: [turned_q]
      attributes: {num_heads: 2}
    - op: RotaryEmbedding
      inputs: [k, cos, sin, positions]
      outputs: [turned_k]
      attributes: {num_heads: 1}
    - op: Attention
      inputs: [turned_q, turned_k, v, "", past_key, past_value]
      outputs: [heads, present_key, present_value]
      attributes: {q_num_heads: 2, kv_num_heads: 1, is_causal: 1}
    - {op: MatMul, inputs: [heads, wo], outputs: [attended]}
    - {op: Add, inputs: [x, attended], outputs: [h]}
    - {op: RMSNormalization, inputs: [h, mlp_norm], outputs: [m]}
    - {op: MatMul, inputs: [m, w_gate], outputs: [gate]}
    - {op: MatMul, inputs: [m, w_up], outputs: [up]}
    - {op: Sigmoid, inputs: [gate], outputs: [share]}
    - {op: Mul, inputs: [gate, share], outputs: [silu]}
    - {op: Mul, inputs: [silu, up], outputs: [gated]}
    - {op: MatMul, inputs: [gated, w_down], outputs: [down]}
    - {op: Add, inputs: [h, down], outputs: [out]}
    - {op: RMSNormalization, inputs: [out, final_norm], outputs: [n]}
    - {op: Transpose, inputs: [embedding], outputs: [tied]}
    - {op: MatMul, inputs: [n, tied], outputs: [logits]}
  outputs: [logits, present_key, present_value]
