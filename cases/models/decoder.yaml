# A Llama of two layers with random weights: RMS norms, rotary positions, causal attention in
# grouped heads, and a gated feed-forward block. The second row is padded.
- name: decoder
  seed: 1
  model: decoder.onnx
  dims: {batch: 2, sequence: 7}
  inputs:
    input_ids: {fill: {integers: [0, 49]}}
    attention_mask: {values: [[1, 1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 0, 0]]}
  loss: {type: mse, target: {fill: {normal: [0, 1]}}}
