# The optimizers and the loop around them, on a small classifier with one layer that is never used.

- name: train_sgd
  <<: &classifier
    seed: 1
    inputs:
      x: {shape: [45, 12]}
    parameters:
      fc1.weight: {shape: [16, 12], fill: {normal: [0, 0.4]}}
      fc1.bias: {shape: [16], fill: {normal: [0, 0.1]}}
      unused.weight: {shape: [4, 16]}
      fc2.weight: {shape: [5, 16], fill: {normal: [0, 0.4]}}
    graph:
      - {op: Gemm, name: fc1, inputs: [x, fc1.weight, fc1.bias], outputs: [h], attributes: {transB: 1}}
      - {op: Tanh, inputs: [h], outputs: [t]}
      - {op: Gemm, name: fc2, inputs: [t, fc2.weight], outputs: [logits], attributes: {transB: 1}}
    loss: {type: cross_entropy}
    no_grad: ["unused.*"]
  train: {steps: 4, batch: 8, reset: eager, optimizer: {type: sgd, lr: 0.1, weight_decay: 0.05}}

- name: train_nesterov
  <<: *classifier
  dtypes: [float32, float64]
  train:
    epochs: 2
    batch: 8
    accumulate: 4
    shuffle: true
    clip_norm: 0.5
    optimizer: {type: sgd, lr: 0.1, momentum: 0.9, nesterov: true}

# An epsilon as large as the gradients shows where it is added.
- name: train_adam
  <<: *classifier
  train: {steps: 5, batch: 8, optimizer: {type: adam, lr: 0.01, eps: 0.001, weight_decay: 0.02}}

- name: train_adamw
  <<: *classifier
  train:
    steps: 6
    batch: 8
    accumulate: 2
    optimizer: {type: adamw, lr: 0.02, weight_decay: 0.1}
    schedule: {type: linear, warmup: 2}

# The first scale overflows float16, so that step is skipped. Later the scale grows again.
- name: train_float16
  <<: *classifier
  train:
    steps: 8
    batch: 8
    clip_norm: 1
    optimizer: {type: adamw, lr: 0.01}
    mixed_precision: {dtype: float16, loss_scale: dynamic, initial_scale: 65536, growth_interval: 2}

- name: train_bfloat16
  <<: *classifier
  train:
    steps: 3
    batch: 8
    optimizer: {type: sgd, lr: 0.1, momentum: 0.9}
    mixed_precision: {dtype: bfloat16, loss_scale: 8}

# The last batch has 5 rows, so the ranks' shares differ.
- name: train_two_ranks
  <<: *classifier
  train: {epochs: 1, batch: 8, accumulate: 2, ranks: 2, optimizer: {type: adam, lr: 0.01}}

- name: train_modes
  seed: 1
  inputs:
    x: {shape: [32, 12]}
  parameters:
    fc1.weight: {shape: [32, 12], fill: {normal: [0, 0.4]}}
    norm.weight: {shape: [32], fill: {uniform: [0.5, 1.5]}}
    norm.bias: {shape: [32], fill: {normal: [0, 0.1]}}
    norm.running_mean: {shape: [32], fill: 0}
    norm.running_var: {shape: [32], fill: 1}
    fc2.weight: {shape: [5, 32], fill: {normal: [0, 0.3]}}
  graph:
    - {op: Gemm, name: fc1, inputs: [x, fc1.weight], outputs: [h], attributes: {transB: 1}}
    - op: BatchNormalization
      name: norm
      inputs: [h, norm.weight, norm.bias, norm.running_mean, norm.running_var]
      outputs: [n]
    - {op: Relu, inputs: [n], outputs: [r]}
    - {op: Constant, outputs: [ratio], attributes: {value_float: 0.2}}
    - {op: Dropout, name: dropout, inputs: [r, ratio], outputs: [d]}
    - {op: Gemm, name: fc2, inputs: [d, fc2.weight], outputs: [logits], attributes: {transB: 1}}
  loss: {type: cross_entropy}
  train:
    epochs: 2
    batch: 16
    optimizer: {type: sgd, lr: 0.1, momentum: 0.9}
    eval: {fetch: [d]}
