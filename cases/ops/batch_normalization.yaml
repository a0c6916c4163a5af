# BatchNormalization, in inference and in training.

- name: batch_normalization_images
  op: BatchNormalization
  seed: 1
  dims: {c: [1, 17], w: [1, 11]}
  inputs:
    x: {shape: [2, c, 3, w]}
    scale: {shape: [c]}
    bias: {shape: [c]}
    mean: {shape: [c]}
    var: {shape: [c], fill: {uniform: [0.25, 2]}}

- name: batch_normalization_matrix
  op: BatchNormalization
  seed: 1
  opset: 9
  attributes: {epsilon: 0.25}
  inputs:
    x: {shape: [5, 7]}
    scale: {shape: [7]}
    bias: {shape: [7]}
    mean: {shape: [7]}
    var: {shape: [7], fill: {uniform: [0.25, 2]}}

- name: batch_normalization_half
  op: BatchNormalization
  seed: 1
  dtypes: [float16, bfloat16]
  inputs:
    x: {shape: [2, 17, 3, 5]}
    scale: {shape: [17]}
    bias: {shape: [17]}
    mean: {shape: [17]}
    var: {shape: [17], fill: {uniform: [0.25, 2]}}

# The variance is near the default epsilon.
- name: batch_normalization_small_variance
  op: BatchNormalization
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [2, 5, 7], fill: {normal: [0, 0.004]}}
    scale: {shape: [5]}
    bias: {shape: [5]}
    mean: {shape: [5], fill: {normal: [0, 0.004]}}
    var: {shape: [5], fill: {uniform: [0, 0.0001]}}

- name: batch_normalization_not_spatial
  op: BatchNormalization
  seed: 1
  opset: 7
  attributes: {spatial: 0}
  inputs:
    x: {shape: [4, 3, 5]}
    scale: {shape: [3, 5]}
    bias: {shape: [3, 5]}
    mean: {shape: [3, 5]}
    var: {shape: [3, 5], fill: {uniform: [0.25, 2]}}

- name: batch_normalization_no_samples
  op: BatchNormalization
  seed: 1
  inputs:
    x: {shape: [0, 3, 5]}
    scale: {shape: [3]}
    bias: {shape: [3]}
    mean: {shape: [3]}
    var: {shape: [3], fill: {uniform: [0.25, 2]}}

- name: batch_normalization_training
  op: BatchNormalization
  seed: 1
  attributes: {training_mode: 1}
  dims: {n: [1, 7], w: [1, 33]}
  outputs: 3
  inputs:
    x: {shape: [n, 3, 5, w], fill: {normal: [0.5, 2]}}
    scale: {shape: [3]}
    bias: {shape: [3]}
    mean: {shape: [3]}
    var: {shape: [3], fill: {uniform: [0.25, 2]}}

- name: batch_normalization_training_momentum
  op: BatchNormalization
  seed: 1
  opset: 14
  attributes: {training_mode: 1, momentum: 0.3, epsilon: 0.25}
  outputs: 3
  inputs:
    x: {shape: [5, 17]}
    scale: {shape: [17]}
    bias: {shape: [17]}
    mean: {shape: [17]}
    var: {shape: [17], fill: {uniform: [0.25, 2]}}

- name: batch_normalization_training_small_spread
  op: BatchNormalization
  seed: 1
  attributes: {training_mode: 1}
  outputs: 3
  inputs:
    x: {shape: [3, 2, 11], fill: {normal: [0, 0.004]}}
    scale: {shape: [2]}
    bias: {shape: [2]}
    mean: {shape: [2]}
    var: {shape: [2], fill: {uniform: [0.25, 2]}}

# A one-pass variance loses the spread.
- name: batch_normalization_training_large_mean
  op: BatchNormalization
  seed: 1
  attributes: {training_mode: 1}
  outputs: 3
  inputs:
    x: {shape: [3, 2, 11], fill: {normal: [1000, 2]}}
    scale: {shape: [2]}
    bias: {shape: [2]}
    mean: {shape: [2]}
    var: {shape: [2], fill: {uniform: [0.25, 2]}}

# Some squares are beyond float16, and the running variance is not.
- name: batch_normalization_training_large_squares
  op: BatchNormalization
  seed: 1
  attributes: {training_mode: 1}
  dtypes: [float32, float16]
  outputs: 3
  inputs:
    x: {shape: [3, 2, 65], fill: {normal: [0, 200]}}
    scale: {shape: [2]}
    bias: {shape: [2]}
    mean: {shape: [2]}
    var: {shape: [2], fill: {uniform: [0.25, 2]}}

- name: batch_normalization_opset6
  op: BatchNormalization
  seed: 1
  opset: 6
  attributes: {is_test: 1}
  inputs:
    x: {shape: [2, 3, 5]}
    scale: {shape: [3]}
    bias: {shape: [3]}
    mean: {shape: [3]}
    var: {shape: [3], fill: {uniform: [0.25, 2]}}
