# ONNX Runtime's layer normalisations: Skip, Simplified and Embed.

- name: ms_skip_layer_norm
  op: com.microsoft.SkipLayerNormalization
  seed: 1
  dtypes: [float32, float16, bfloat16]
  outputs: [y, "", "", sum]
  inputs:
    x: {shape: [2, 3, 33]}
    skip: {shape: [2, 3, 33]}
    gamma: {shape: [33]}
    beta: {shape: [33]}
    bias: {shape: [33]}

- name: ms_skip_layer_norm_shared_skip
  op: com.microsoft.SkipLayerNormalization
  seed: 1
  attributes: {epsilon: 0.1}
  inputs:
    x: {shape: [2, 3, 17]}
    skip: {shape: [3, 17]}
    gamma: {shape: [17]}

- name: ms_skip_simplified_layer_norm
  op: com.microsoft.SkipSimplifiedLayerNormalization
  seed: 1
  dtypes: [float32, float16, bfloat16]
  sweep: {epsilon: [null, 0.1]}
  outputs: [y, "", "", sum]
  inputs:
    x: {shape: [2, 3, 33]}
    skip: {shape: [2, 3, 33]}
    gamma: {shape: [33]}
    bias: {shape: [33]}

- name: ms_simplified_layer_norm
  op: SimplifiedLayerNormalization
  seed: 1
  dtypes: [float32, float16, bfloat16]
  inputs:
    x: {shape: [2, 3, 33]}
    scale: {shape: [33]}

- name: ms_simplified_layer_norm_two_axes
  op: SimplifiedLayerNormalization
  seed: 1
  attributes: {axis: 1, epsilon: 0.1}
  inputs:
    x: {shape: [2, 3, 5]}
    scale: {shape: [3, 5]}

- name: ms_embed_layer_norm
  op: com.microsoft.EmbedLayerNormalization
  seed: 1
  dtypes: [float32, float16, bfloat16]
  outputs: [y, mask_index, sum]
  inputs:
    ids: {shape: [3, 5], dtype: int32, fill: {integers: [0, 10]}}
    segment_ids: {shape: [3, 5], dtype: int32, fill: {integers: [0, 1]}}
    words: {shape: [11, 17]}
    positions: {shape: [7, 17]}
    segments: {shape: [2, 17]}
    gamma: {shape: [17]}
    beta: {shape: [17]}
    mask: {shape: [3, 5], dtype: int32, fill: mask}

- name: ms_embed_layer_norm_given_positions
  op: com.microsoft.EmbedLayerNormalization
  seed: 1
  attributes: {epsilon: 0.1}
  dims: {rows: [1, 3]}
  outputs: [y, mask_index]
  inputs:
    ids: {shape: [3, 5], dtype: int32, fill: {integers: [0, 10]}}
    segment_ids: null
    words: {shape: [11, 17]}
    positions: {shape: [7, 17]}
    segments: null
    gamma: {shape: [17]}
    beta: {shape: [17]}
    mask: null
    position_ids: {shape: [rows, 5], dtype: int32, fill: {integers: [0, 6]}}
