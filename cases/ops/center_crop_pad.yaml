# CenterCropPad, with odd and even differences.

- name: center_crop_pad
  op: CenterCropPad
  seed: 1
  dims: {h: [4, 10], w: [2, 9]}
  inputs:
    x: {shape: [7, 6, 3]}
    shape: {values: [h, w, 3]}

- name: center_crop_pad_axes
  op: CenterCropPad
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {axes: [-1, 0]}
  inputs:
    x: {shape: [5, 3, 20]}
    shape: {values: [17, 8]}

- name: center_crop_pad_int64
  op: CenterCropPad
  seed: 1
  inputs:
    x: {shape: [4, 5], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
    shape: {values: [7, 2]}
