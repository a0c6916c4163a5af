# Tile, whose gradient sums over the copies.

- name: tile
  op: Tile
  seed: 1
  dims: {n: [0, 1, 7]}
  inputs:
    x: {shape: [2, 3, 5]}
    repeats: {values: [3, 1, n]}

- name: tile_many_copies
  op: Tile
  seed: 1
  dtypes: [float32, float16, bfloat16]
  dims: {n: [1, 17]}
  inputs:
    x: {shape: [n]}
    repeats: {values: [65]}

- name: tile_middle_axis_opset7
  op: Tile
  seed: 1
  opset: 7
  inputs:
    x: {shape: [3, 2, 17]}
    repeats: {values: [1, 4, 1]}

- name: tile_int64
  op: Tile
  seed: 1
  inputs:
    x: {shape: [2, 3], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
    repeats: {values: [2, 3]}
