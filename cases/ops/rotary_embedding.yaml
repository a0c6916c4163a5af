- name: rotary_embedding
  seed: 1
  op: RotaryEmbedding
  dims: {length: [1, 7]}
  sweep: {interleaved: [0, 1]}
  inputs:
    x: {shape: [2, 3, length, 34]}
    cos: {shape: [9, 17], fill: {uniform: [-1, 1]}}
    sin: {shape: [9, 17], fill: {uniform: [-1, 1]}}
    positions: {shape: [2, length], fill: {integers: [0, 8]}}

- name: rotary_embedding_partial
  seed: 1
  op: RotaryEmbedding
  attributes: {rotary_embedding_dim: 6}
  sweep: {interleaved: [0, 1]}
  inputs:
    x: {shape: [2, 2, 3, 10]}
    cos: {shape: [7, 3], fill: {uniform: [-1, 1]}}
    sin: {shape: [7, 3], fill: {uniform: [-1, 1]}}
    positions: {shape: [2, 3], fill: {integers: [0, 6]}}

- name: rotary_embedding_packed_without_positions
  seed: 1
  op: RotaryEmbedding
  attributes: {num_heads: 3}
  sweep: {interleaved: [0, 1]}
  inputs:
    x: {shape: [2, 5, 12]}
    cos: {shape: [2, 5, 2], fill: {uniform: [-1, 1]}}
    sin: {shape: [2, 5, 2], fill: {uniform: [-1, 1]}}
