# Operators that only move or pick elements must keep every one as it is. A kernel that multiplies
# by a mask spreads a NaN, and one that goes through another type loses its ends.

- name: transpose_type_limits
  op: Transpose
  <<: &floats
    seed: 1
    requires_grad: []
    dtypes: [float32, float16]
  inputs: {x: {shape: [9, 29], fill: special}}
- name: reshape_type_limits
  op: Reshape
  <<: *floats
  inputs: {x: {shape: [9, 29], fill: special}, shape: {values: [29, 9]}}
- name: flatten_type_limits
  op: Flatten
  <<: *floats
  inputs: {x: {shape: [9, 3, 9], fill: special}}
- name: squeeze_type_limits
  op: Squeeze
  <<: *floats
  inputs: {x: {shape: [1, 259], fill: special}}
- name: unsqueeze_type_limits
  op: Unsqueeze
  <<: *floats
  inputs: {x: {shape: [259], fill: special}, axes: {values: [0]}}
- name: expand_type_limits
  op: Expand
  <<: *floats
  inputs: {x: {shape: [1, 259], fill: special}, shape: {values: [2, 1]}}
- name: tile_type_limits
  op: Tile
  <<: *floats
  inputs: {x: {shape: [259], fill: special}, repeats: {values: [2]}}
- name: concat_type_limits
  op: Concat
  <<: *floats
  attributes: {axis: 0}
  inputs: {a: {shape: [131], fill: special}, b: {shape: [129], fill: special}}
- name: split_type_limits
  op: Split
  <<: *floats
  outputs: 2
  inputs: {x: {shape: [259], fill: special}, split: {values: [131, 128]}}
- name: slice_type_limits
  op: Slice
  <<: *floats
  inputs: {x: {shape: [259], fill: special}, starts: {values: [1]}, ends: {values: [258]}}
- name: pad_type_limits
  op: Pad
  <<: *floats
  inputs:
    x: {shape: [259], fill: special}
    pads: {values: [2, 3]}
    value: {shape: [], fill: special}
- name: center_crop_pad_type_limits
  op: CenterCropPad
  <<: *floats
  inputs: {x: {shape: [259], fill: special}, shape: {values: [263]}}
- {name: trilu_type_limits, op: Trilu, <<: *floats, inputs: {x: {shape: [23, 23], fill: special}}}
- name: where_type_limits
  op: Where
  <<: *floats
  inputs:
    condition: {shape: [259]}
    a: {shape: [259], fill: special}
    b: {shape: [259], fill: special}
- name: compress_type_limits
  op: Compress
  <<: *floats
  inputs: {x: {shape: [259], fill: special}, condition: {shape: [259], dtype: bool}}
- name: gather_type_limits
  op: Gather
  <<: *floats
  inputs: {x: {shape: [259], fill: special}, indices: {shape: [259], fill: {integers: [-259, 258]}}}
- name: gather_elements_type_limits
  op: GatherElements
  <<: *floats
  inputs: {x: {shape: [259], fill: special}, indices: {shape: [259], fill: {integers: [-259, 258]}}}
- name: gather_nd_type_limits
  op: GatherND
  <<: *floats
  inputs:
    x: {shape: [259], fill: special}
    indices: {shape: [259, 1], fill: {integers: [-259, 258]}}
- name: scatter_elements_type_limits
  op: ScatterElements
  <<: *floats
  inputs:
    x: {shape: [259], fill: special}
    indices: {shape: [131], fill: {distinct: [0, 258]}}
    updates: {shape: [131], fill: special}
- name: scatter_type_limits
  op: Scatter
  <<: *floats
  opset: 9
  inputs:
    x: {shape: [259], fill: special}
    indices: {shape: [131], fill: {distinct: [0, 258]}}
    updates: {shape: [131], fill: special}
- name: scatter_nd_type_limits
  op: ScatterND
  <<: *floats
  inputs:
    x: {shape: [259], fill: special}
    indices: {shape: [131, 1], fill: {distinct: [0, 258]}}
    updates: {shape: [131], fill: special}
- name: tensor_scatter_type_limits
  op: TensorScatter
  <<: *floats
  inputs:
    cache: {shape: [2, 9, 17], fill: special}
    update: {shape: [2, 4, 17], fill: special}
    write_indices: {values: [5, 1]}
- name: reverse_sequence_type_limits
  op: ReverseSequence
  <<: *floats
  inputs: {x: {shape: [67, 4], fill: special}, lengths: {values: [67, 1, 30, 5]}}
- name: depth_to_space_type_limits
  op: DepthToSpace
  <<: *floats
  attributes: {blocksize: 2}
  inputs: {x: {shape: [1, 8, 5, 7], fill: special}}
- name: space_to_depth_type_limits
  op: SpaceToDepth
  <<: *floats
  attributes: {blocksize: 2}
  inputs: {x: {shape: [1, 3, 10, 10], fill: special}}
- name: resize_type_limits
  op: Resize
  <<: *floats
  inputs: {x: {shape: [259], fill: special}, roi: null, scales: {values: [2]}}
- name: upsample_type_limits
  op: Upsample
  <<: *floats
  opset: 9
  inputs: {x: {shape: [1, 1, 7, 37], fill: special}, scales: {values: [1, 1, 2, 2]}}
- {name: non_zero_type_limits, op: NonZero, <<: *floats, inputs: {x: {shape: [259], fill: special}}}
- {name: dropout_type_limits, op: Dropout, <<: *floats, inputs: {x: {shape: [259], fill: special}}}
- name: max_unpool_type_limits
  op: MaxUnpool
  <<: *floats
  attributes: {kernel_shape: [2], strides: [2]}
  inputs:
    x: {shape: [1, 7, 37], fill: special}
    indices: {shape: [1, 7, 37], fill: {distinct: [0, 517]}}
- name: one_hot_type_limits
  op: OneHot
  <<: *floats
  repeat: 33
  inputs:
    indices: {shape: [7], fill: {integers: [0, 4]}}
    depth: {values: 5, dtype: int64}
    values: {shape: [2], fill: special}

- name: reshape_int64_limits
  op: Reshape
  <<: &integers
    seed: 1
  inputs: {x: {shape: [9, 29], dtype: int64, fill: special}, shape: {values: [29, 9]}}
- name: flatten_int64_limits
  op: Flatten
  <<: *integers
  inputs: {x: {shape: [9, 3, 9], dtype: int64, fill: special}}
- name: squeeze_int64_limits
  op: Squeeze
  <<: *integers
  inputs: {x: {shape: [1, 259], dtype: int64, fill: special}}
- name: unsqueeze_int64_limits
  op: Unsqueeze
  <<: *integers
  inputs: {x: {shape: [259], dtype: int64, fill: special}, axes: {values: [0]}}
- name: slice_int64_limits
  op: Slice
  <<: *integers
  inputs:
    x: {shape: [259], dtype: int64, fill: special}
    starts: {values: [1]}
    ends: {values: [258]}
- name: pad_int64_limits
  op: Pad
  <<: *integers
  inputs:
    x: {shape: [259], dtype: int64, fill: special}
    pads: {values: [2, 3]}
    value: {shape: [], dtype: int64, fill: special}
- name: compress_int64_limits
  op: Compress
  <<: *integers
  inputs: {x: {shape: [259], dtype: int64, fill: special}, condition: {shape: [259], dtype: bool}}
- name: gather_int64_limits
  op: Gather
  <<: *integers
  inputs:
    x: {shape: [259], dtype: int64, fill: special}
    indices: {shape: [259], fill: {integers: [-259, 258]}}
- name: gather_elements_int64_limits
  op: GatherElements
  <<: *integers
  inputs:
    x: {shape: [259], dtype: int64, fill: special}
    indices: {shape: [259], fill: {integers: [-259, 258]}}
- name: gather_nd_int64_limits
  op: GatherND
  <<: *integers
  inputs:
    x: {shape: [259], dtype: int64, fill: special}
    indices: {shape: [259, 1], fill: {integers: [-259, 258]}}
- name: scatter_elements_int64_limits
  op: ScatterElements
  <<: *integers
  inputs:
    x: {shape: [259], dtype: int64, fill: special}
    indices: {shape: [131], fill: {distinct: [0, 258]}}
    updates: {shape: [131], dtype: int64, fill: special}
- name: scatter_int64_limits
  op: Scatter
  <<: *integers
  opset: 9
  inputs:
    x: {shape: [259], dtype: int64, fill: special}
    indices: {shape: [131], fill: {distinct: [0, 258]}}
    updates: {shape: [131], dtype: int64, fill: special}
- name: scatter_nd_int64_limits
  op: ScatterND
  <<: *integers
  inputs:
    x: {shape: [259], dtype: int64, fill: special}
    indices: {shape: [131, 1], fill: {distinct: [0, 258]}}
    updates: {shape: [131], dtype: int64, fill: special}
- name: tensor_scatter_int64_limits
  op: TensorScatter
  <<: *integers
  inputs:
    cache: {shape: [2, 9, 17], dtype: int64, fill: special}
    update: {shape: [2, 4, 17], dtype: int64, fill: special}
    write_indices: {values: [5, 1]}
- name: depth_to_space_int64_limits
  op: DepthToSpace
  <<: *integers
  attributes: {blocksize: 2}
  inputs: {x: {shape: [1, 8, 5, 7], dtype: int64, fill: special}}
- name: space_to_depth_int64_limits
  op: SpaceToDepth
  <<: *integers
  attributes: {blocksize: 2}
  inputs: {x: {shape: [1, 3, 10, 10], dtype: int64, fill: special}}
- name: resize_int64_limits
  op: Resize
  <<: *integers
  inputs: {x: {shape: [259], dtype: int64, fill: special}, roi: null, scales: {values: [2]}}
- name: upsample_int64_limits
  op: Upsample
  <<: *integers
  opset: 9
  inputs: {x: {shape: [1, 1, 7, 37], dtype: int64, fill: special}, scales: {values: [1, 1, 2, 2]}}
- name: non_zero_int64_limits
  op: NonZero
  <<: *integers
  inputs: {x: {shape: [259], dtype: int64, fill: special}}
- name: one_hot_int64_limits
  op: OneHot
  <<: *integers
  inputs:
    indices: {shape: [7], fill: {integers: [0, 4]}}
    depth: {values: 5, dtype: int64}
    values: {values: [-9007199254740993, 9007199254740995], dtype: int64}
