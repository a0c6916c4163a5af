# AffineGrid in two and three dimensions.

- name: affine_grid
  op: AffineGrid
  seed: 1
  sweep: {align_corners: [0, 1]}
  dims: {w: [2, 33]}
  inputs:
    theta: {shape: [2, 2, 3]}
    size: {values: [2, 3, 5, w]}

- name: affine_grid_one_row
  op: AffineGrid
  seed: 1
  inputs:
    theta: {shape: [1, 2, 3]}
    size: {values: [1, 1, 1, 7]}

- name: affine_grid_3d
  op: AffineGrid
  seed: 1
  sweep: {align_corners: [0, 1]}
  inputs:
    theta: {shape: [2, 3, 4]}
    size: {values: [2, 1, 3, 4, 5]}
