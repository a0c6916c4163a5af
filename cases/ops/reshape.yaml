# Reshape: inferred sizes, copied sizes and literal zeros.

- name: reshape
  op: Reshape
  seed: 1
  dims: {n: [1, 17]}
  inputs:
    x: {shape: [2, 3, n]}
    shape: {values: [n, 6]}

- name: reshape_inferred_and_copied
  op: Reshape
  seed: 1
  dtypes: [float32, float16, bfloat16]
  inputs:
    x: {shape: [2, 3, 4, 5]}
    shape: {values: [0, -1, 0]}

- name: reshape_to_scalar
  op: Reshape
  seed: 1
  inputs:
    x: {shape: [1, 1]}
    shape: {shape: [0]}

- name: reshape_from_scalar
  op: Reshape
  seed: 1
  inputs:
    x: {shape: []}
    shape: {values: [1, -1]}

- name: reshape_allowzero
  op: Reshape
  seed: 1
  attributes: {allowzero: 1}
  inputs:
    x: {shape: [0, 3, 4]}
    shape: {values: [3, 4, 0]}

- name: reshape_int64_opset7
  op: Reshape
  seed: 1
  opset: 7
  inputs:
    x: {shape: [4, 3], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
    shape: {values: [-1]}

- name: reshape_opset4
  op: Reshape
  seed: 1
  opset: 4
  attributes: {shape: [5, 6]}
  inputs: {x: {shape: [2, 3, 5]}}
