# LayerNormalization and RMSNormalization.

- name: layer_normalization_rows
  op: LayerNormalization
  seed: 1
  dims: {n: [1, 7, 65, 768, 4099]}
  inputs: {x: {shape: [3, n]}, scale: {shape: [n]}, bias: {shape: [n]}}

- name: layer_normalization_axis
  op: LayerNormalization
  seed: 1
  sweep: {axis: [0, -2]}
  inputs: {x: {shape: [2, 3, 5]}, scale: {shape: [3, 5]}, bias: {shape: [3, 5]}}

- name: layer_normalization_no_bias
  op: LayerNormalization
  seed: 1
  inputs: {x: {shape: [67, 17]}, scale: {shape: [17]}}

- name: layer_normalization_broadcast
  op: LayerNormalization
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {axis: 1}
  inputs: {x: {shape: [2, 3, 5]}, scale: {shape: [5]}, bias: {shape: [3, 1]}}

- name: layer_normalization_statistics
  op: LayerNormalization
  seed: 1
  outputs: 3
  inputs:
    x: {shape: [2, 3, 17], fill: {normal: [1, 2]}}
    scale: {shape: [17]}
    bias: {shape: [17]}

- name: layer_normalization_stash_type
  op: LayerNormalization
  seed: 1
  attributes: {stash_type: 16}
  outputs: 3
  requires_grad: []
  inputs: {x: {shape: [3, 5]}, scale: {shape: [5]}, bias: {shape: [5]}}

- name: layer_normalization_epsilon
  op: LayerNormalization
  seed: 1
  attributes: {epsilon: 0.25}
  inputs: {x: {shape: [5, 33]}, scale: {shape: [33]}, bias: {shape: [33]}}

# The variance is near the default epsilon.
- name: layer_normalization_small_spread
  op: LayerNormalization
  seed: 1
  inputs:
    x: {shape: [5, 33], fill: {normal: [0, 0.004]}}
    scale: {shape: [33]}
    bias: {shape: [33]}

# A one-pass variance loses the spread.
- name: layer_normalization_large_mean
  op: LayerNormalization
  seed: 1
  inputs:
    x: {shape: [5, 33], fill: {normal: [1000, 2]}}
    scale: {shape: [33]}
    bias: {shape: [33]}

# That error is within the bound in two rows of five, and so now and then in all five. This has
# more rows, and a smaller spread.
- name: layer_normalization_large_mean_many_rows
  op: LayerNormalization
  seed: 1
  inputs:
    x: {shape: [65, 33], fill: {normal: [1000, 0.5]}}
    scale: {shape: [33]}
    bias: {shape: [33]}

# The squares are beyond float16.
- name: layer_normalization_large_squares
  op: LayerNormalization
  seed: 1
  dtypes: [float32, float16]
  inputs:
    x: {shape: [5, 33], fill: {normal: [0, 3000]}}
    scale: {shape: [33]}
    bias: {shape: [33]}

- name: layer_normalization_tiny_epsilon
  op: LayerNormalization
  seed: 1
  attributes: {epsilon: 1.0e-12}
  inputs:
    x: {shape: [5, 33], fill: {normal: [0, 0.01]}}
    scale: {shape: [33]}
    bias: {shape: [33]}

- name: layer_normalization_constant
  op: LayerNormalization
  seed: 1
  inputs: {x: {shape: [2, 33], fill: 0}, scale: {shape: [33]}, bias: {shape: [33]}}

- name: layer_normalization_special
  op: LayerNormalization
  seed: 1
  requires_grad: []
  inputs:
    x: {values: [[1.5, .nan, 2], [1, .inf, 2], [1, 2, 4]]}
    scale: {shape: [3]}
    bias: {shape: [3]}

- name: layer_normalization_no_rows
  op: LayerNormalization
  seed: 1
  inputs: {x: {shape: [0, 33]}, scale: {shape: [33]}, bias: {shape: [33]}}

- name: rms_normalization_rows
  op: RMSNormalization
  seed: 1
  dims: {n: [2, 7, 65, 768, 4099]}
  inputs: {x: {shape: [3, n]}, scale: {shape: [n]}}

- name: rms_normalization_axis
  op: RMSNormalization
  seed: 1
  sweep: {axis: [0, -2]}
  inputs: {x: {shape: [2, 3, 5], fill: {normal: [1, 1]}}, scale: {shape: [3, 5]}}

- name: rms_normalization_broadcast
  op: RMSNormalization
  seed: 1
  attributes: {axis: 1}
  inputs: {x: {shape: [2, 3, 5]}, scale: {shape: [5]}}

- name: rms_normalization_epsilon
  op: RMSNormalization
  seed: 1
  attributes: {epsilon: 0.25}
  inputs: {x: {shape: [5, 33]}, scale: {shape: [33]}}

# The variance is near the default epsilon.
- name: rms_normalization_small_spread
  op: RMSNormalization
  seed: 1
  inputs: {x: {shape: [5, 33], fill: {normal: [0, 0.004]}}, scale: {shape: [33]}}

# The squares are beyond float16.
- name: rms_normalization_large_squares
  op: RMSNormalization
  seed: 1
  dtypes: [float32, float16]
  inputs: {x: {shape: [5, 33], fill: {normal: [0, 3000]}}, scale: {shape: [33]}}

- name: rms_normalization_zeros
  op: RMSNormalization
  seed: 1
  inputs: {x: {shape: [2, 33], fill: 0}, scale: {shape: [33]}}

- name: rms_normalization_no_rows
  op: RMSNormalization
  seed: 1
  inputs: {x: {shape: [0, 33]}, scale: {shape: [33]}}
