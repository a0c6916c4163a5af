# NonMaxSuppression. Corners are whole numbers in any order, so that overlaps are exact.

- name: non_max_suppression
  op: NonMaxSuppression
  seed: 1
  dims: {n: [1, 33]}
  inputs:
    boxes: {shape: [2, n, 4], fill: {integers: [0, 6]}}
    scores: {shape: [2, 3, n], fill: {distinct: [-100, 100]}}
    most: {values: [20]}
    iou_threshold: {values: [0.25]}

- name: non_max_suppression_centres
  op: NonMaxSuppression
  seed: 1
  attributes: {center_point_box: 1}
  inputs:
    boxes: {shape: [2, 17, 4], fill: {integers: [1, 6]}}
    scores: {shape: [2, 3, 17], fill: {distinct: [-100, 100]}}
    most: {values: [20]}
    iou_threshold: {values: [0.25]}

- name: non_max_suppression_limits
  op: NonMaxSuppression
  seed: 1
  opset: 10
  inputs:
    boxes: {shape: [2, 17, 4], fill: {integers: [0, 6]}}
    scores: {shape: [2, 3, 17], fill: {distinct: [-100, 100]}}
    most: {values: [3]}
    iou_threshold: {values: [0.5]}
    score_threshold: {values: [60.5]}

- name: non_max_suppression_any_overlap
  op: NonMaxSuppression
  seed: 1
  inputs:
    boxes: {shape: [2, 17, 4], fill: {integers: [0, 6]}}
    scores: {shape: [2, 3, 17], fill: {distinct: [-100, 100]}}
    most: {values: [9223372036854775807]}

- name: non_max_suppression_no_output
  op: NonMaxSuppression
  seed: 1
  inputs:
    boxes: {shape: [2, 5, 4], fill: {integers: [0, 6]}}
    scores: {shape: [2, 3, 5], fill: {distinct: [-100, 100]}}
    most: {values: [0]}
