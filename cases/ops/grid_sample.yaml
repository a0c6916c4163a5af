# GridSample, with points inside the image, around its edges and far beyond them.

- name: grid_sample
  op: GridSample
  seed: 1
  sweep: {mode: [linear, nearest, cubic], padding_mode: [zeros, border, reflection]}
  inputs:
    x: {shape: [2, 3, 5, 7]}
    grid: {shape: [2, 3, 11, 2], fill: {uniform: [-1.5, 1.5]}}

- name: grid_sample_align_corners
  op: GridSample
  seed: 1
  attributes: {align_corners: 1}
  sweep: {mode: [linear, cubic], padding_mode: [zeros, border, reflection]}
  inputs:
    x: {shape: [1, 2, 6, 4]}
    grid: {shape: [1, 4, 5, 2], fill: {uniform: [-1.5, 1.5]}}

- name: grid_sample_far
  op: GridSample
  seed: 1
  attributes: {padding_mode: reflection}
  inputs:
    x: {shape: [1, 2, 3, 4]}
    grid: {shape: [1, 3, 7, 2], fill: {uniform: [-9, 9]}}

- name: grid_sample_on_cells
  op: GridSample
  seed: 1
  attributes: {align_corners: 1}
  sweep: {padding_mode: [zeros, border, reflection]}
  inputs:
    x: {shape: [1, 2, 5, 9]}
    grid: {shape: [1, 5, 7, 2], fill: {choice: [-1.5, -1, -0.5, 0, 0.125, 0.5, 1, 1.5]}}

- name: grid_sample_nearest_ties
  op: GridSample
  seed: 1
  attributes: {mode: nearest}
  inputs:
    x: {shape: [1, 2, 4, 8]}
    grid: {shape: [1, 5, 7, 2], fill: {choice: [-1, -0.5, -0.25, 0, 0.25, 0.5, 1]}}

- name: grid_sample_one_row
  op: GridSample
  seed: 1
  sweep: {align_corners: [0, 1]}
  inputs:
    x: {shape: [1, 17, 1, 3]}
    grid: {shape: [1, 2, 3, 2], fill: {uniform: [-1.5, 1.5]}}

- name: grid_sample_3d
  op: GridSample
  seed: 1
  sweep: {mode: [linear, nearest]}
  inputs:
    x: {shape: [2, 2, 3, 4, 5]}
    grid: {shape: [2, 2, 3, 4, 3], fill: {uniform: [-1.2, 1.2]}}

- name: grid_sample_opset16
  op: GridSample
  seed: 1
  opset: 16
  sweep: {mode: [bilinear, bicubic]}
  inputs:
    x: {shape: [1, 2, 4, 5]}
    grid: {shape: [1, 3, 3, 2], fill: {uniform: [-1.2, 1.2]}}

- name: grid_sample_int32
  op: GridSample
  seed: 1
  sweep: {mode: [linear, nearest]}
  inputs:
    x: {shape: [1, 2, 4, 5], dtype: int32, fill: {integers: [-1000, 1000]}}
    grid: {shape: [1, 3, 3, 2], fill: {uniform: [-1.2, 1.2]}}
