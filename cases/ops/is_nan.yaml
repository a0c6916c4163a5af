# IsNaN and IsInf.

- name: is_nan
  op: IsNaN
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs:
    x: {shape: [3, n], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: is_nan_opset9
  op: IsNaN
  seed: 1
  opset: 9
  inputs: {x: {shape: [67], fill: {choice: [.nan, .inf, 1]}}}

- name: is_inf
  op: IsInf
  seed: 1
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}

- name: is_inf_one_side
  op: IsInf
  seed: 1
  sweep: {detect_negative: [0, 1], detect_positive: [0, 1]}
  inputs: {x: {shape: [67], fill: {choice: [.nan, .inf, -.inf, 1]}}}
