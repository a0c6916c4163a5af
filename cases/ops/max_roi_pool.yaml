# MaxRoiPool. Of the regions, one is a cell wide and two have bins outside the image.

- name: max_roi_pool
  op: MaxRoiPool
  seed: 1
  opset: 21
  sweep: {pooled_shape: [[1, 1], [2, 4]]}
  inputs:
    x: {shape: [2, 3, 7, 9]}
    rois: {values: [[1, 0.75, 1.25, 7.25, 5], [0, 2, 0, 2.25, 6], [1, -3, -2, 4, 3], [1, 5, 3, 15, 11]]}

- name: max_roi_pool_negative
  op: MaxRoiPool
  seed: 1
  opset: 21
  attributes: {pooled_shape: [4, 2], spatial_scale: 0.5}
  inputs:
    x: {shape: [2, 17, 4, 5], fill: {uniform: [-9, -1]}}
    rois: {values: [[1, 0.75, 1.25, 7.25, 5], [0, 2, 0, 2.25, 6], [1, -3, -2, 4, 3], [1, 5, 3, 15, 11]]}

- name: max_roi_pool_ties
  op: MaxRoiPool
  seed: 1
  attributes: {pooled_shape: [2, 2]}
  inputs:
    x: {shape: [2, 2, 7, 9], fill: {integers: [-1, 1]}}
    rois: {values: [[1, 0.75, 1.25, 7.25, 5], [0, 2, 0, 2.25, 6], [1, -3, -2, 4, 3], [1, 5, 3, 15, 11]]}
