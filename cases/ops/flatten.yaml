# Flatten.

- name: flatten
  op: Flatten
  seed: 1
  dtypes: [float32, float16, bfloat16]
  sweep: {axis: [0, 2, 4, -1, -4]}
  inputs:
    x: {shape: [2, 3, 5, 7]}

- name: flatten_default_opset7
  op: Flatten
  seed: 1
  opset: 7
  inputs:
    x: {shape: [2, 3, 5]}

- name: flatten_empty
  op: Flatten
  seed: 1
  attributes: {axis: 2}
  inputs:
    x: {shape: [2, 0, 5]}

- name: flatten_int32
  op: Flatten
  seed: 1
  inputs:
    x: {shape: [17], dtype: int32}
