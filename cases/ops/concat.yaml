# Concat.

- name: concat
  op: Concat
  seed: 1
  attributes: {axis: 1}
  dims: {n: [0, 1, 17]}
  inputs:
    a: {shape: [3, 2, 5]}
    b: {shape: [3, n, 5]}
    c: {shape: [3, 7, 5]}

- name: concat_equal_parts
  op: Concat
  seed: 1
  sweep: {axis: [0, -1, -2]}
  inputs:
    a: {shape: [3, 3, 3]}
    b: {shape: [3, 3, 3]}

- name: concat_many
  op: Concat
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {axis: -1}
  inputs:
    a: {shape: [2, 1]}
    b: {shape: [2, 33]}
    c: {shape: [2, 2]}
    d: {shape: [2, 1]}
    e: {shape: [2, 5]}
    f: {shape: [2, 16]}
    g: {shape: [2, 3]}
    h: {shape: [2, 1]}
    i: {shape: [2, 7]}

- name: concat_one_opset7
  op: Concat
  seed: 1
  opset: 7
  attributes: {axis: 1}
  inputs:
    a: {shape: [2, 5]}

- name: concat_int64
  op: Concat
  seed: 1
  attributes: {axis: 0}
  inputs:
    a: {shape: [3], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
    b: {shape: [17], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}

- name: concat_same_input_twice
  seed: 1
  inputs:
    a: {shape: [3, 5]}
    b: {shape: [3, 2]}
  graph:
    - {op: Concat, inputs: [a, b, a], outputs: [y], attributes: {axis: 1}}

- name: concat_opset3
  op: Concat
  seed: 1
  opset: 3
  attributes: {axis: 0}
  inputs: {a: {shape: [3, 5]}, b: {shape: [3, 5]}}
