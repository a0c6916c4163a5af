# EyeLike.

- name: eye_like
  op: EyeLike
  seed: 1
  sweep: {k: [0, 14, -2, -5]}
  inputs:
    x: {shape: [5, 17]}

- name: eye_like_tall_opset9
  op: EyeLike
  seed: 1
  opset: 9
  dims: {n: [1, 9]}
  inputs:
    x: {shape: [n, 3]}

- name: eye_like_int64
  op: EyeLike
  seed: 1
  attributes: {dtype: 7, k: 1}
  inputs:
    x: {shape: [4, 4]}
