# RoiAlign. Of the regions, one is narrower than a cell and two cross the edges of the image.

- name: roi_align
  op: RoiAlign
  seed: 1
  opset: 21
  attributes: {output_height: 2, output_width: 3}
  sweep: {mode: [avg, max], sampling_ratio: [0, 2]}
  inputs:
    x: {shape: [2, 3, 7, 9]}
    rois: {values: [[0.75, 1.25, 7.5, 5], [2, 0.5, 2.5, 6.25], [-3.25, -2.25, 4, 3], [5, 3.5, 13.25, 9.25]]}
    batch_indices: {values: [1, 0, 1, 1]}

- name: roi_align_output_half_pixel
  op: RoiAlign
  seed: 1
  opset: 21
  attributes: {output_height: 3, output_width: 2, coordinate_transformation_mode: output_half_pixel}
  inputs:
    x: {shape: [2, 17, 7, 9]}
    rois: {values: [[0.75, 1.25, 7.5, 5], [2, 0.5, 2.5, 6.25], [-3.25, -2.25, 4, 3], [5, 3.5, 13.25, 9.25]]}
    batch_indices: {values: [1, 0, 1, 1]}

- name: roi_align_spatial_scale
  op: RoiAlign
  seed: 1
  opset: 21
  attributes: {spatial_scale: 0.5}
  inputs:
    x: {shape: [2, 2, 4, 5]}
    rois: {values: [[0.75, 1.25, 7.5, 5], [2, 0.5, 2.5, 6.25], [-3.25, -2.25, 4, 3], [5, 3.5, 13.25, 9.25]]}
    batch_indices: {values: [1, 0, 1, 1]}

- name: roi_align_opset10
  op: RoiAlign
  seed: 1
  opset: 10
  attributes: {output_height: 2, output_width: 2, sampling_ratio: 1}
  inputs:
    x: {shape: [2, 2, 7, 9]}
    rois: {values: [[0.75, 1.25, 7.5, 5], [2, 0.5, 2.5, 6.25], [-3.25, -2.25, 4, 3], [5, 3.5, 13.25, 9.25]]}
    batch_indices: {values: [1, 0, 1, 1]}

- name: roi_align_no_regions
  op: RoiAlign
  seed: 1
  inputs:
    x: {shape: [1, 2, 3, 3]}
    rois: {shape: [0, 4]}
    batch_indices: {shape: [0]}
