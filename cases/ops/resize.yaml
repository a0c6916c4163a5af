# Resize and Upsample. Axes differ in size, and most cases enlarge one while they shrink the other.

- name: resize_linear
  op: Resize
  seed: 1
  attributes: {mode: linear}
  sweep:
    coordinate_transformation_mode: [half_pixel, pytorch_half_pixel, align_corners, asymmetric]
  inputs:
    x: {shape: [2, 2, 5, 17]}
    roi: null
    scales: null
    sizes: {values: [2, 2, 9, 7]}

- name: resize_linear_fractional_scales
  op: Resize
  seed: 1
  attributes: {mode: linear}
  sweep: {coordinate_transformation_mode: [half_pixel, half_pixel_symmetric]}
  inputs:
    x: {shape: [1, 2, 7, 5]}
    roi: null
    scales: {values: [1, 1, 0.6, 2.3]}

- name: resize_size_in_float32
  op: Resize
  seed: 1
  attributes: {mode: linear}
  inputs:
    x: {shape: [1, 2, 3, 10]}
    roi: null
    scales: {values: [1, 1, 1, 0.7]}

- name: resize_from_and_to_one
  op: Resize
  seed: 1
  attributes: {mode: linear}
  sweep: {coordinate_transformation_mode: [half_pixel, pytorch_half_pixel]}
  inputs:
    x: {shape: [1, 2, 1, 6]}
    roi: null
    scales: null
    sizes: {values: [1, 2, 3, 1]}

- name: resize_linear_3d
  op: Resize
  seed: 1
  attributes: {mode: linear}
  inputs:
    x: {shape: [1, 2, 3, 4, 5]}
    roi: null
    scales: null
    sizes: {values: [1, 2, 5, 3, 8]}

- name: resize_cubic
  op: Resize
  seed: 1
  attributes: {mode: cubic}
  sweep: {cubic_coeff_a: [-0.75, -0.5], exclude_outside: [0, 1]}
  inputs:
    x: {shape: [1, 2, 5, 9]}
    roi: null
    scales: null
    sizes: {values: [1, 2, 11, 7]}

- name: resize_cubic_align_corners
  op: Resize
  seed: 1
  attributes: {mode: cubic, coordinate_transformation_mode: align_corners}
  inputs:
    x: {shape: [1, 2, 5, 9]}
    roi: null
    scales: null
    sizes: {values: [1, 2, 9, 4]}

- name: resize_antialias
  op: Resize
  seed: 1
  attributes: {antialias: 1}
  sweep: {mode: [linear, cubic], exclude_outside: [0, 1]}
  inputs:
    x: {shape: [1, 2, 11, 33]}
    roi: null
    scales: null
    sizes: {values: [1, 2, 7, 5]}

- name: resize_nearest_ties
  op: Resize
  seed: 1
  attributes: {coordinate_transformation_mode: asymmetric}
  sweep: {nearest_mode: [round_prefer_floor, round_prefer_ceil, floor, ceil]}
  inputs:
    x: {shape: [1, 2, 5, 9]}
    roi: null
    scales: {values: [1, 1, 2, 4]}

- name: resize_nearest_inexact_ties
  op: Resize
  seed: 1
  attributes: {coordinate_transformation_mode: asymmetric, nearest_mode: floor}
  inputs:
    x: {shape: [1, 2, 10, 26]}
    roi: null
    scales: null
    sizes: {values: [1, 2, 6, 22]}

- name: resize_nearest
  op: Resize
  seed: 1
  inputs:
    x: {shape: [2, 3, 5, 17]}
    roi: null
    scales: null
    sizes: {values: [2, 3, 11, 7]}

- name: resize_nearest_int32
  op: Resize
  seed: 1
  inputs:
    x: {shape: [1, 2, 3, 5], dtype: int32, fill: {integers: [-2000000000, 2000000000]}}
    roi: null
    scales: {values: [1, 1, 3, 2]}

- name: resize_linear_uint8
  op: Resize
  seed: 1
  attributes: {mode: linear}
  inputs:
    x: {shape: [1, 2, 4, 5], dtype: uint8, fill: {integers: [0, 255]}}
    roi: null
    scales: {values: [1, 1, 2, 2]}

- name: resize_axes
  op: Resize
  seed: 1
  attributes: {mode: linear, axes: [3, 2]}
  sweep: {keep_aspect_ratio_policy: [stretch, not_larger, not_smaller]}
  inputs:
    x: {shape: [1, 2, 4, 8]}
    roi: null
    scales: null
    sizes: {values: [12, 9]}

- name: resize_negative_axis
  op: Resize
  seed: 1
  attributes: {mode: linear, axes: [-1]}
  inputs:
    x: {shape: [2, 2, 3, 5]}
    roi: null
    scales: {values: [3]}

- name: resize_crop
  op: Resize
  seed: 1
  attributes: {coordinate_transformation_mode: tf_crop_and_resize, extrapolation_value: 2.5}
  sweep: {mode: [nearest, linear]}
  inputs:
    x: {shape: [1, 2, 6, 7]}
    roi: {values: [0, 0, 0.13, -0.27, 1, 1, 1.21, 0.83]}
    scales: null
    sizes: {values: [1, 2, 5, 8]}

- name: resize_empty_batch
  op: Resize
  seed: 1
  attributes: {mode: linear}
  inputs:
    x: {shape: [0, 2, 3, 4]}
    roi: null
    scales: {values: [1, 1, 2, 2]}

- name: resize_opset11
  op: Resize
  seed: 1
  opset: 11
  attributes: {coordinate_transformation_mode: tf_half_pixel_for_nn, nearest_mode: floor}
  inputs:
    x: {shape: [1, 2, 8, 4]}
    roi: {shape: [0]}
    scales: {values: [1, 1, 0.5, 2]}

- name: resize_opset10
  op: Resize
  seed: 1
  opset: 10
  sweep: {mode: [nearest, linear]}
  inputs:
    x: {shape: [1, 2, 3, 5]}
    scales: {values: [1, 1, 2, 4]}

- name: upsample
  op: Upsample
  seed: 1
  dtypes: [float32, float16, bfloat16]
  opset: 9
  sweep: {mode: [nearest, linear]}
  inputs:
    x: {shape: [2, 2, 3, 17]}
    scales: {values: [1, 1, 1.5, 2]}

- name: upsample_opset7
  op: Upsample
  seed: 1
  opset: 7
  attributes: {scales: [1.0, 1.0, 3.0, 2.0]}
  sweep: {mode: [nearest, linear]}
  inputs:
    x: {shape: [1, 2, 4, 5]}

- name: upsample_opset6
  op: Upsample
  seed: 1
  opset: 6
  attributes: {height_scale: 2.0, width_scale: 3.0}
  sweep: {mode: [nearest, bilinear]}
  inputs:
    x: {shape: [1, 2, 4, 5]}

- name: resize_opset18
  op: Resize
  seed: 1
  opset: 18
  attributes: {mode: linear}
  sweep: {coordinate_transformation_mode: [align_corners, asymmetric]}
  inputs: {x: {shape: [1, 2, 5, 7]}, roi: null, scales: null, sizes: {values: [1, 2, 9, 4]}}

- name: upsample_opset6_taller
  op: Upsample
  seed: 1
  opset: 6
  attributes: {height_scale: 3.0, width_scale: 2.0}
  inputs: {x: {shape: [1, 2, 4, 5]}}

- name: upsample_opset7_wider
  op: Upsample
  seed: 1
  opset: 7
  attributes: {scales: [1.0, 1.0, 2.0, 3.0]}
  inputs: {x: {shape: [1, 2, 4, 5]}}
