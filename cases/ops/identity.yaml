# Identity.

- name: identity
  op: Identity
  seed: 1
  dims: {n: [0, 1, 33]}
  inputs:
    x: {shape: [3, n]}

- name: identity_scalar
  op: Identity
  seed: 1
  dtypes: [float32, float16, bfloat16]
  inputs:
    x: {shape: []}

- name: identity_special_values
  op: Identity
  seed: 1
  inputs:
    x: {shape: [65], fill: {choice: [.nan, .inf, -.inf, -0.0, 0, 1.5, -2.25]}}

- name: identity_int64
  op: Identity
  seed: 1
  inputs:
    x: {shape: [17], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
