# What cases/llm has, at more sizes and at full length. `gradgate run --large` adds them.

- name: attention_head_sizes
  op: Attention
  <<: &half
    seed: 1
    dtypes: [float16, bfloat16]
  dims: {size: [32, 40, 64, 72, 80, 96, 112, 128, 160, 192, 256]}
  sweep: {is_causal: [0, 1]}
  inputs:
    q: {shape: [2, 2, 131, size]}
    k: {shape: [2, 1, 131, size]}
    v: {shape: [2, 1, 131, size]}

- name: attention_around_tiles
  op: Attention
  <<: *half
  dims: {queries: [16, 65, 256], keys: [63, 64, 129, 257]}
  sweep: {is_causal: [0, 1]}
  inputs:
    q: {shape: [1, 1, queries, 64]}
    k: {shape: [1, 1, keys, 64]}
    v: {shape: [1, 1, keys, 64]}

- name: attention_long_prefill
  op: Attention
  <<: *half
  opset: 25
  attributes: {is_causal: 1}
  sweep: {left_window_size: [-1, 255]}
  inputs:
    q: {shape: [1, 2, 1025, 64]}
    k: {shape: [1, 1, 1025, 64]}
    v: {shape: [1, 1, 1025, 64]}

- name: attention_decode_context
  op: Attention
  <<: &inference
    <<: *half
    requires_grad: []
  dims: {keys: [2048, 4099], queries: [1, 4], size: [64, 128]}
  inputs:
    q: {shape: [1, 8, queries, size], fill: {normal: [0, 2]}}
    k: {shape: [1, 2, keys, size]}
    v: {shape: [1, 2, keys, size]}

# Most of the splits of these keys are empty, or hidden whole.
- name: attention_decode_mixed_lengths
  op: Attention
  <<: *inference
  opset: 24
  inputs:
    q: {shape: [3, 4, 1, 64]}
    k: {shape: [3, 1, 4096, 64], fill: {nan_padding: [2, 4001]}}
    v: {shape: [3, 1, 4096, 64], fill: {nan_padding: [2, 4001]}}
    mask: null
    past_key: null
    past_value: null
    lengths: {dtype: int64, values: [4001, 3, 512]}

- name: attention_decode_past_16_bits
  op: Attention
  <<: *inference
  inputs:
    q: {shape: [1, 4, 1, 32], fill: {normal: [0, 3]}}
    k: {shape: [1, 1, 65539, 32]}
    v: {shape: [1, 1, 65539, 32]}
    mask: {shape: [1, 4, 1, 65539], dtype: bool, fill: masked_start}

# Multi-head latent attention: many heads on one, with keys wider than the values.
- name: attention_latent
  op: Attention
  <<: *inference
  dims: {queries: [1, 2]}
  inputs:
    q: {shape: [1, 16, queries, 576]}
    k: {shape: [1, 1, 259, 576]}
    v: {shape: [1, 1, 259, 512]}

- name: attention_many_samples
  op: Attention
  <<: *inference
  inputs:
    q: {shape: [65537, 1, 1, 8]}
    k: {shape: [65537, 1, 2, 8]}
    v: {shape: [65537, 1, 2, 8]}

- name: rms_normalization_hidden_sizes
  op: RMSNormalization
  <<: &hidden
    <<: *half
    dims: {n: [1152, 2880, 3584, 7168, 8192, 14336, 16384], rows: [1, 9]}
  inputs: {x: {shape: [rows, n], fill: outliers}, scale: {shape: [n]}}
- name: layer_normalization_hidden_sizes
  op: LayerNormalization
  <<: *hidden
  inputs: {x: {shape: [rows, n], fill: outliers}, scale: {shape: [n]}, bias: {shape: [n]}}

- name: rms_normalization_many_tokens
  op: RMSNormalization
  <<: &tokens
    <<: *half
    inputs: {x: {shape: [4099, 128]}, scale: {shape: [128]}}
- {name: layer_normalization_many_tokens, op: LayerNormalization, <<: *tokens}

- name: rotary_embedding_long_context
  op: RotaryEmbedding
  <<: *inference
  inputs:
    x: {shape: [8, 2, 5, 16]}
    cos: &table {shape: [131072, 8], fill: {uniform: [-1, 1]}}
    sin: *table
    positions: {shape: [8, 5], fill: large_positions}

- name: softmax_vocabularies
  op: Softmax
  <<: &logits
    <<: *half
    dims: {n: [32000, 128256, 151936, 262144]}
    inputs: {x: {shape: [2, n], fill: {normal: [0, 4]}}}
- {name: log_softmax_vocabularies, op: LogSoftmax, <<: *logits}
- {name: arg_max_vocabularies, op: ArgMax, <<: *logits, attributes: {axis: -1}}
- name: softmax_cross_entropy_loss_vocabularies
  op: SoftmaxCrossEntropyLoss
  <<: *logits
  attributes: {ignore_index: -100}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 4]}}, labels: {values: [31999, -100, 7]}}

- name: mat_mul_projections
  op: MatMul
  <<: *inference
  dims: {rows: [1, 3, 8, 33], k: [4096, 11008]}
  inputs: {a: {shape: [rows, k]}}
  parameters: {b: {shape: [k, 72], fill: {normal: [0, 0.02]}}}

- name: mat_mul_head
  op: MatMul
  <<: *inference
  inputs: {a: {shape: [1, 16]}}
  parameters: {b: {shape: [16, 128256]}}

- name: mat_mul_many_rows_or_columns
  op: MatMul
  <<: *half
  dims: {m: [1, 3], n: [1, 3]}
  inputs: {a: {shape: [65537, m, 4]}, b: {shape: [65537, 4, n]}}

- name: ms_mat_mul_4_bits_projections
  op: com.microsoft.MatMulNBits
  <<: *inference
  dtypes: [float32, float16]
  dims: {rows: [1, 4, 33]}
  attributes: {K: 4128, N: 65, block_size: 32}
  inputs: {a: {shape: [1, rows, 4128]}}
  parameters:
    b: {shape: [65, 129, 16], dtype: uint8, fill: &bytes {integers: [0, 255]}}
    scales: {shape: [65, 129], fill: {uniform: [0.001, 0.01]}}
    zeros: {shape: [65, 65], dtype: uint8, fill: *bytes}
