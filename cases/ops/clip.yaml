# Clip.

- name: clip
  op: Clip
  seed: 1
  dims: {n: [0, 1, 43]}
  inputs:
    x: {shape: [3, n]}
    min: {shape: [], fill: {uniform: [-1, -0.2]}}
    max: {shape: [], fill: {uniform: [0.2, 1]}}

- name: clip_min_only
  op: Clip
  seed: 1
  inputs: {x: {shape: [67]}, min: {shape: [], fill: -0.25}}

- name: clip_max_only
  op: Clip
  seed: 1
  inputs:
    x: {shape: [67]}
    min: null
    max: {shape: [], fill: 0.25}

- name: clip_no_limits
  op: Clip
  seed: 1
  inputs: {x: {shape: [67]}}

- name: clip_crossed_limits
  op: Clip
  seed: 1
  inputs:
    x: {shape: [67]}
    min: {shape: [], fill: 0.5}
    max: {shape: [], fill: -0.5}

- name: clip_at_kinks
  op: Clip
  seed: 1
  inputs:
    x: {shape: [67], fill: {integers: [-2, 2]}}
    min: {shape: [], fill: -1}
    max: {shape: [], fill: 1}

- name: clip_equal_limits
  op: Clip
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [67], fill: {integers: [-2, 2]}}
    min: {shape: [], fill: 1}
    max: {shape: [], fill: 1}

- name: clip_special_values
  op: Clip
  seed: 1
  requires_grad: []
  inputs:
    x: {shape: [131], fill: {choice: [.nan, .inf, -.inf, 0, -0.0, 1, -1, 0.5, 1e-40, 3e38, -3e38]}}
    min: {shape: [], fill: 0}
    max: {shape: [], fill: 6}

- name: clip_opset6
  op: Clip
  seed: 1
  opset: 6
  attributes: {min: -0.5, max: 0.75}
  inputs: {x: {shape: [67], fill: {choice: [-2, -0.5, -0.3, 0.4, 0.75, 1.1]}}}

- name: clip_int64
  op: Clip
  seed: 1
  inputs:
    x:
      shape: [67]
      dtype: int64
      fill: {choice: [0, -1, 2147483648, -2147483649, 9007199254740992, 9007199254740993]}
    min: {shape: [], dtype: int64, fill: -2147483648}
    max: {shape: [], dtype: int64, fill: 4294967295}

- name: clip_int64_small_limits
  op: Clip
  seed: 1
  inputs:
    x:
      shape: [67]
      dtype: int64
      fill: {choice: [0, -1, 2147483648, -2147483649, 9007199254740992, 9007199254740993]}
    min: {shape: [], dtype: int64, fill: -5}
    max: {shape: [], dtype: int64, fill: 5}

- name: clip_uint8
  op: Clip
  seed: 1
  inputs:
    x: {shape: [67], dtype: uint8, fill: {integers: [0, 255]}}
    min: {shape: [], dtype: uint8, fill: 100}
    max: {shape: [], dtype: uint8, fill: 200}
