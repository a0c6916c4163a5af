# Normalisations at the hidden sizes of real models, where a row spans several warps or vectors.

- name: rms_normalization_hidden
  op: RMSNormalization
  <<: &half
    seed: 1
    dtypes: [float16, bfloat16]
  attributes: {epsilon: 1e-6}
  dims: {n: [896, 4096, 5120]}
  inputs: {x: {shape: [1, 2, n]}, scale: {shape: [n]}}

- name: layer_normalization_hidden
  op: LayerNormalization
  <<: *half
  dims: {n: [768, 1600, 4096]}
  inputs: {x: {shape: [1, 2, n]}, scale: {shape: [n]}, bias: {shape: [n]}}

# A row that no longer fits in registers or in shared memory.
- name: rms_normalization_widest
  op: RMSNormalization
  <<: &widest
    <<: *half
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 16392]}, scale: {shape: [16392]}}
- {name: layer_normalization_widest, op: LayerNormalization, <<: *widest}

# A few channels of a residual stream are hundreds of times the rest.
- name: rms_normalization_outliers
  op: RMSNormalization
  <<: &outliers
    <<: *half
    inputs: {x: {shape: [1, 2048], fill: outliers}, scale: {shape: [2048]}}
- {name: layer_normalization_outliers, op: LayerNormalization, <<: *outliers}

# Squares underflow float16, and epsilon is as large as their mean.
- name: rms_normalization_small_values
  op: RMSNormalization
  <<: &small
    <<: *half
    attributes: {epsilon: 1e-8}
    requires_grad: [scale]
    inputs: {x: {shape: [2, 512], fill: {normal: [0, 0.0001]}}, scale: {shape: [512]}}
- {name: layer_normalization_small_values, op: LayerNormalization, <<: *small}

# The weights' gradients are summed over blocks of rows.
- name: rms_normalization_of_heads
  op: RMSNormalization
  <<: &heads
    <<: *half
    inputs: {x: {shape: [1, 33, 4, 64]}, scale: {shape: [64]}}
- {name: layer_normalization_of_heads, op: LayerNormalization, <<: *heads}

# A sum of one term is exact, so these show a gradient that passes through a narrower type.
- name: group_normalization_many_channels
  op: GroupNormalization
  <<: *half
  attributes: {num_groups: 32}
  dims: {n: [1, 4]}
  inputs: {x: {shape: [1, 640, n]}, scale: {shape: [640]}, bias: {shape: [640]}}

- name: layer_normalization_one_token
  op: LayerNormalization
  <<: *half
  inputs: {x: {shape: [1, 1024]}, scale: {shape: [1024]}, bias: {shape: [1024]}}

- name: ms_skip_simplified_layer_norm_hidden
  op: com.microsoft.SkipSimplifiedLayerNormalization
  <<: &skip
    <<: *half
    requires_grad: []
    outputs: [y, "", "", sum]
    inputs:
      x: {shape: [1, 1, 3072], fill: outliers}
      skip: {shape: [1, 1, 3072]}
      gamma: {shape: [3072]}
- {name: ms_skip_layer_norm_hidden, op: com.microsoft.SkipLayerNormalization, <<: *skip}
