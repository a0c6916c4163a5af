# Unique, on few values so that they repeat.

- name: unique
  op: Unique
  seed: 1
  sweep: {sorted: [0, 1]}
  outputs: 4
  inputs:
    x: {shape: [5, 13], fill: {integers: [-6, 6]}}

- name: unique_rows
  op: Unique
  seed: 1
  attributes: {axis: 0}
  sweep: {sorted: [0, 1]}
  outputs: 4
  inputs:
    x: {shape: [17, 2], fill: {integers: [-1, 1]}}

- name: unique_middle_axis
  op: Unique
  seed: 1
  attributes: {axis: -2}
  outputs: 4
  inputs:
    x: {shape: [2, 33, 2], fill: {integers: [0, 1]}}

- name: unique_values_only
  op: Unique
  seed: 1
  dims: {n: [1, 33]}
  inputs:
    x: {shape: [n], fill: {integers: [-3, 3]}}

- name: unique_int64
  op: Unique
  seed: 1
  outputs: 4
  inputs:
    x: {shape: [17], dtype: int64, fill: {choice: [9007199254740993, -9007199254740993, 4294967297, -1, 2]}}
