# ReverseSequence.

- name: reverse_sequence
  op: ReverseSequence
  seed: 1
  dtypes: [float32, float16, bfloat16]
  dims: {n: [1, 17]}
  inputs:
    x: {shape: [7, 4, n]}
    lengths: {values: [7, 1, 4, 5]}

- name: reverse_sequence_batch_first
  op: ReverseSequence
  seed: 1
  attributes: {batch_axis: 0, time_axis: 1}
  inputs:
    x: {shape: [5, 5]}
    lengths: {values: [2, 5, 1, 3, 4]}

- name: reverse_sequence_int64
  op: ReverseSequence
  seed: 1
  inputs:
    x: {shape: [33, 3], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
    lengths: {shape: [3], fill: {integers: [1, 33]}}
