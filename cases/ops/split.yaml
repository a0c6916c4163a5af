# Split.

- name: split
  op: Split
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {axis: -2}
  outputs: 3
  inputs:
    x: {shape: [3, 23, 5]}
    split: {values: [1, 17, 5]}

- name: split_empty_part
  op: Split
  seed: 1
  outputs: 3
  inputs:
    x: {shape: [7, 3]}
    split: {values: [2, 0, 5]}

- name: split_num_outputs
  op: Split
  seed: 1
  attributes: {axis: 1, num_outputs: 3}
  dims: {n: [3, 8, 49]}
  outputs: 3
  inputs:
    x: {shape: [2, n]}

- name: split_equal_opset13
  op: Split
  seed: 1
  opset: 13
  sweep: {axis: [0, -1]}
  outputs: 2
  inputs:
    x: {shape: [6, 4]}

- name: split_opset11
  op: Split
  seed: 1
  opset: 11
  attributes: {axis: 1, split: [7, 2]}
  outputs: 2
  inputs:
    x: {shape: [2, 9]}

- name: split_int64
  op: Split
  seed: 1
  outputs: 2
  inputs:
    x: {shape: [5, 2], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
    split: {values: [4, 1]}

- name: split_unused_part
  seed: 1
  inputs:
    x: {shape: [3, 8]}
  graph:
    - {op: Split, inputs: [x], outputs: [a, b, c], attributes: {axis: 1, num_outputs: 3}}
  outputs: [a, c]
