# Slice: steps of both signs, and ends that count from the back or are clamped.

- name: slice
  op: Slice
  seed: 1
  dims: {end: [2, 3, 35, -1]}
  inputs:
    x: {shape: [5, 3, 37]}
    starts: {values: [2, 1]}
    ends: {values: [end, 4]}
    axes: {values: [-1, 0]}

- name: slice_default_axes
  op: Slice
  seed: 1
  dtypes: [float32, float16, bfloat16]
  inputs:
    x: {shape: [5, 7, 3]}
    starts: {values: [1, -5]}
    ends: {values: [-1, 100]}

- name: slice_steps
  op: Slice
  seed: 1
  dims: {step: [1, 3, 40]}
  inputs:
    x: {shape: [7, 35]}
    starts: {values: [1, 0]}
    ends: {values: [7, 9223372036854775807]}
    axes: null
    steps: {values: [2, step]}

- name: slice_backwards
  op: Slice
  seed: 1
  dims: {step: [-1, -4]}
  inputs:
    x: {shape: [4, 3, 19]}
    starts: {values: [-1, 100]}
    ends: {values: [-9223372036854775807, 0]}
    axes: {values: [2, 0]}
    steps: {values: [step, -1]}

# Going backwards, the start is clamped to 0 and the end to -1, which leaves one element.
- name: slice_start_before_the_front
  op: Slice
  seed: 1
  inputs:
    x: {shape: [5, 3]}
    starts: {values: [-100]}
    ends: {values: [-100]}
    axes: {values: [0]}
    steps: {values: [-1]}

- name: slice_int32_indices
  op: Slice
  seed: 1
  inputs:
    x: {shape: [9, 4], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
    starts: {values: [7], dtype: int32}
    ends: {values: [1], dtype: int32}
    axes: {values: [0], dtype: int32}
    steps: {values: [-2], dtype: int32}

- name: slice_opset9
  op: Slice
  seed: 1
  opset: 9
  attributes: {starts: [1, -4], ends: [1000, -1], axes: [2, 1]}
  inputs:
    x: {shape: [4, 6, 5]}

- name: slice_opset9_leading_axes
  op: Slice
  seed: 1
  opset: 9
  attributes: {starts: [2, -4], ends: [4, -1]}
  inputs: {x: {shape: [5, 7, 3]}}
