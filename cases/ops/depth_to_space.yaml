# DepthToSpace and SpaceToDepth.

- name: depth_to_space
  op: DepthToSpace
  seed: 1
  dtypes: [float32, float16, bfloat16]
  sweep: {blocksize: [1, 2, 3], mode: [DCR, CRD]}
  inputs:
    x: {shape: [2, 72, 3, 5]}

- name: depth_to_space_opset7
  op: DepthToSpace
  seed: 1
  opset: 7
  attributes: {blocksize: 2}
  inputs:
    x: {shape: [1, 8, 1, 17]}

- name: depth_to_space_uint8
  op: DepthToSpace
  seed: 1
  attributes: {blocksize: 2}
  inputs:
    x: {shape: [1, 12, 2, 3], dtype: uint8, fill: {integers: [0, 255]}}

- name: space_to_depth
  op: SpaceToDepth
  seed: 1
  sweep: {blocksize: [1, 2, 3]}
  inputs:
    x: {shape: [2, 3, 6, 18]}

- name: space_to_depth_opset7
  op: SpaceToDepth
  seed: 1
  opset: 7
  attributes: {blocksize: 2}
  inputs:
    x: {shape: [1, 1, 2, 34]}

- name: space_to_depth_modes
  op: SpaceToDepth
  seed: 1
  dtypes: [float32, float16, bfloat16]
  opset: 28
  attributes: {blocksize: 2}
  sweep: {mode: [DCR, CRD]}
  inputs:
    x: {shape: [2, 3, 4, 6]}
