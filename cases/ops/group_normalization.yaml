# GroupNormalization and InstanceNormalization.

- name: group_normalization_groups
  op: GroupNormalization
  seed: 1
  sweep: {num_groups: [1, 2, 6]}
  inputs: {x: {shape: [2, 6, 3, 5]}, scale: {shape: [6]}, bias: {shape: [6]}}

- name: group_normalization_sizes
  op: GroupNormalization
  seed: 1
  attributes: {num_groups: 2}
  dims: {n: [1, 33, 257]}
  inputs: {x: {shape: [2, 6, n]}, scale: {shape: [6]}, bias: {shape: [6]}}

- name: group_normalization_scale_per_group
  op: GroupNormalization
  seed: 1
  opset: 18
  attributes: {num_groups: 3}
  inputs: {x: {shape: [2, 6, 5]}, scale: {shape: [3]}, bias: {shape: [3]}}

- name: group_normalization_epsilon
  op: GroupNormalization
  seed: 1
  attributes: {num_groups: 2, epsilon: 0.25}
  inputs: {x: {shape: [2, 6, 11]}, scale: {shape: [6]}, bias: {shape: [6]}}

# The variance is near the default epsilon.
- name: group_normalization_small_spread
  op: GroupNormalization
  seed: 1
  attributes: {num_groups: 2}
  inputs:
    x: {shape: [2, 6, 11], fill: {normal: [0, 0.004]}}
    scale: {shape: [6]}
    bias: {shape: [6]}

# A one-pass variance loses the spread.
- name: group_normalization_large_mean
  op: GroupNormalization
  seed: 1
  attributes: {num_groups: 2}
  inputs:
    x: {shape: [2, 6, 11], fill: {normal: [1000, 2]}}
    scale: {shape: [6]}
    bias: {shape: [6]}

# The squares are beyond float16.
- name: group_normalization_large_squares
  op: GroupNormalization
  seed: 1
  attributes: {num_groups: 2}
  dtypes: [float32, float16]
  inputs:
    x: {shape: [2, 6, 11], fill: {normal: [0, 3000]}}
    scale: {shape: [6]}
    bias: {shape: [6]}

- name: group_normalization_no_samples
  op: GroupNormalization
  seed: 1
  attributes: {num_groups: 2}
  inputs: {x: {shape: [0, 6, 5]}, scale: {shape: [6]}, bias: {shape: [6]}}

- name: instance_normalization_sizes
  op: InstanceNormalization
  seed: 1
  dims: {n: [1, 17, 1025]}
  inputs: {x: {shape: [2, 3, n]}, scale: {shape: [3]}, bias: {shape: [3]}}

- name: instance_normalization_image
  op: InstanceNormalization
  seed: 1
  opset: 7
  inputs: {x: {shape: [1, 3, 5, 7]}, scale: {shape: [3]}, bias: {shape: [3]}}

- name: instance_normalization_volume
  op: InstanceNormalization
  seed: 1
  inputs: {x: {shape: [2, 3, 2, 3, 5]}, scale: {shape: [3]}, bias: {shape: [3]}}

- name: instance_normalization_epsilon
  op: InstanceNormalization
  seed: 1
  attributes: {epsilon: 0.25}
  inputs: {x: {shape: [2, 3, 33]}, scale: {shape: [3]}, bias: {shape: [3]}}

# The variance is near the default epsilon.
- name: instance_normalization_small_spread
  op: InstanceNormalization
  seed: 1
  inputs:
    x: {shape: [2, 3, 33], fill: {normal: [0, 0.004]}}
    scale: {shape: [3]}
    bias: {shape: [3]}

# A one-pass variance loses the spread.
- name: instance_normalization_large_mean
  op: InstanceNormalization
  seed: 1
  inputs:
    x: {shape: [2, 3, 33], fill: {normal: [1000, 2]}}
    scale: {shape: [3]}
    bias: {shape: [3]}

# The squares are beyond float16.
- name: instance_normalization_large_squares
  op: InstanceNormalization
  seed: 1
  dtypes: [float32, float16]
  inputs:
    x: {shape: [2, 3, 33], fill: {normal: [0, 3000]}}
    scale: {shape: [3]}
    bias: {shape: [3]}

- name: instance_normalization_no_samples
  op: InstanceNormalization
  seed: 1
  inputs: {x: {shape: [0, 3, 5]}, scale: {shape: [3]}, bias: {shape: [3]}}
