# Neg, Abs and Sign.

- name: neg
  op: Neg
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: neg_special_values
  op: Neg
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: neg_int64
  op: Neg
  seed: 1
  inputs:
    x:
      shape: [67]
      dtype: int64
      fill: {choice: [0, -1, 2147483648, -2147483649, 9007199254740992, 9007199254740993]}

- name: neg_int8
  op: Neg
  seed: 1
  inputs: {x: {shape: [67], dtype: int8, fill: {integers: [-127, 127]}}}

- name: abs
  op: Abs
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: abs_special_values
  op: Abs
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: abs_int64
  op: Abs
  seed: 1
  inputs:
    x:
      shape: [67]
      dtype: int64
      fill: {choice: [0, -1, 2147483648, -2147483649, 9007199254740992, 9007199254740993]}

- name: abs_int8
  op: Abs
  seed: 1
  inputs: {x: {shape: [67], dtype: int8, fill: {integers: [-127, 127]}}}

- name: abs_at_zero
  op: Abs
  seed: 1
  inputs: {x: {shape: [67], fill: {integers: [-1, 1]}}}

- name: abs_uint8
  op: Abs
  seed: 1
  inputs: {x: {shape: [67], dtype: uint8, fill: {choice: [0, 1, 128, 255]}}}

- name: sign
  op: Sign
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs: {x: {shape: [3, n], fill: {normal: [0, 2]}}}

- name: sign_special_values
  op: Sign
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: sign_int64
  op: Sign
  seed: 1
  inputs:
    x:
      shape: [67]
      dtype: int64
      fill: {choice: [0, -1, 2147483648, -2147483649, 9007199254740992, 9007199254740993]}

- name: sign_int8
  op: Sign
  seed: 1
  inputs: {x: {shape: [67], dtype: int8, fill: {integers: [-127, 127]}}}

- name: sign_at_zero
  op: Sign
  seed: 1
  inputs: {x: {shape: [67], fill: {integers: [-1, 1]}}}

- name: sign_uint8
  op: Sign
  seed: 1
  inputs: {x: {shape: [67], dtype: uint8, fill: {choice: [0, 1, 128, 255]}}}
