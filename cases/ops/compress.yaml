# Compress.

- name: compress
  op: Compress
  seed: 1
  sweep: {axis: [0, 1, -1]}
  inputs:
    x: {shape: [5, 5, 5]}
    condition: {values: [true, false, true, true, false], dtype: bool}

- name: compress_flat
  op: Compress
  seed: 1
  dtypes: [float32, float16, bfloat16]
  dims: {n: [33, 65]}
  inputs:
    x: {shape: [5, 13]}
    condition: {shape: [n]}

- name: compress_nothing
  op: Compress
  seed: 1
  attributes: {axis: 1}
  inputs:
    x: {shape: [3, 4]}
    condition: {values: [false, false], dtype: bool}

- name: compress_int64_opset9
  op: Compress
  seed: 1
  opset: 9
  attributes: {axis: 0}
  inputs:
    x: {shape: [17, 2], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
    condition: {shape: [17]}
