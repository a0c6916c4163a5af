# Dropout.

- name: dropout
  op: Dropout
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n]}}

- name: dropout_not_training
  op: Dropout
  seed: 1
  dtypes: [float32, float16, bfloat16]
  outputs: 2
  inputs:
    x: {shape: [67]}
    ratio: {shape: [], fill: 0.75}
    training: {shape: [], dtype: bool, fill: 0}

- name: dropout_ratio_zero
  op: Dropout
  seed: 1
  outputs: 2
  inputs:
    x: {shape: [67]}
    ratio: {shape: [], fill: 0}
    training: {shape: [], dtype: bool, fill: 1}

- name: dropout_training
  op: Dropout
  seed: 1
  attributes: {seed: 7}
  outputs: 2
  inputs:
    x: {shape: [5, 131]}
    ratio: {shape: [], fill: 0.25}
    training: {shape: [], dtype: bool, fill: 1}

- name: dropout_training_without_mask
  op: Dropout
  seed: 1
  inputs:
    x: {shape: [131]}
    ratio: null
    training: {shape: [], dtype: bool, fill: 1}

- name: dropout_opset10
  op: Dropout
  seed: 1
  opset: 10
  attributes: {ratio: 0.25}
  inputs: {x: {shape: [67]}}

- name: dropout_opset6
  op: Dropout
  seed: 1
  opset: 6
  attributes: {ratio: 0.25}
  sweep: {is_test: [0, 1]}
  inputs: {x: {shape: [67]}}

- name: dropout_opset6_ratio_zero
  op: Dropout
  seed: 1
  opset: 6
  attributes: {ratio: 0.0}
  inputs: {x: {shape: [67]}}
