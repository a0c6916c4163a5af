# Rotary embeddings far into a context. float16 counts to 2,048, and bfloat16 to 256.

# The angles as exporters write them: an outer product of positions and rates, in float32.
- name: rotary_angles
  <<: &angles
    seed: 1
    requires_grad: []
    inputs:
      positions: {shape: [1, 17], dtype: int64, fill: large_positions}
    outputs: [cos, sin]
  parameters:
    rates: {values: [[1], [0.31622776], [0.1], [0.031622776], [0.01], [0.001], [0.0001], [0.00001]]}
  graph:
    - &cast {op: Cast, inputs: [positions], outputs: [p], attributes: {to: 1}}
    - {op: MatMul, inputs: [rates, p], outputs: [angles]}
    - &cos {op: Cos, inputs: [angles], outputs: [cos]}
    - &sin {op: Sin, inputs: [angles], outputs: [sin]}

- name: rotary_angles_by_broadcast
  <<: *angles
  parameters:
    rates: {values: [[1], [0.1], [0.01], [0.001]]}
  graph: [*cast, {op: Mul, inputs: [rates, p], outputs: [angles]}, *cos, *sin]

- name: mat_mul_positions_by_rates
  op: MatMul
  seed: 1
  inputs:
    positions: {shape: [17, 1], fill: large_positions}
    rates: {shape: [1, 32], fill: {uniform: [0, 1]}}

- name: rotary_embedding_heads
  op: RotaryEmbedding
  <<: &half
    seed: 1
    dtypes: [float16, bfloat16]
  sweep: {interleaved: [0, 1]}
  requires_grad: [x]
  inputs:
    x: {shape: [2, 3, 3, 128]}
    cos: &table {shape: [9, 64], fill: {uniform: [-1, 1]}}
    sin: *table
    positions: {shape: [2, 3], fill: {integers: [0, 8]}}

# A part of each head turns, as in Phi and GPT-NeoX.
- name: rotary_embedding_decode_far
  op: RotaryEmbedding
  <<: *half
  attributes: {num_heads: 3, rotary_embedding_dim: 8}
  requires_grad: []
  inputs:
    x: {shape: [4, 1, 240]}
    cos: &long_table {shape: [4200, 4], fill: {uniform: [-1, 1]}}
    sin: *long_table
    positions: {values: [[257], [2049], [4099], [4199]]}
