# Squeeze and Unsqueeze, with axes as an input and as an attribute.

- name: squeeze
  op: Squeeze
  seed: 1
  dtypes: [float32, float16, bfloat16]
  dims: {n: [0, 1, 3]}
  inputs:
    x: {shape: [1, n, 1, 5, 1]}
    axes: {values: [-1, 0]}

- name: squeeze_all
  op: Squeeze
  seed: 1
  dims: {n: [1, 17]}
  inputs:
    x: {shape: [1, n, 1]}

- name: squeeze_opset11
  op: Squeeze
  seed: 1
  opset: 11
  attributes: {axes: [-2]}
  inputs:
    x: {shape: [1, 3, 1, 5]}

- name: unsqueeze
  op: Unsqueeze
  seed: 1
  dtypes: [float32, float16, bfloat16]
  dims: {n: [0, 3]}
  inputs:
    x: {shape: [n, 5]}
    axes: {values: [-1, 0, 2]}

- name: unsqueeze_scalar
  op: Unsqueeze
  seed: 1
  inputs:
    x: {shape: [], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
    axes: {values: [0]}

- name: unsqueeze_opset11
  op: Unsqueeze
  seed: 1
  opset: 11
  attributes: {axes: [3, -3]}
  inputs:
    x: {shape: [3, 5]}

- name: unsqueeze_opset11_last
  op: Unsqueeze
  seed: 1
  opset: 11
  attributes: {axes: [2]}
  inputs: {x: {shape: [3, 5]}}
