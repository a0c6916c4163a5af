# Range. The count is the same in every floating type.

- name: range
  op: Range
  seed: 1
  dims: {limit: [-3, -2, 30]}
  inputs:
    start: {values: -2.5}
    limit: {values: limit}
    delta: {values: 0.25}

- name: range_inexact_step
  op: Range
  seed: 1
  inputs:
    start: {values: 0.3}
    limit: {values: 12.4}
    delta: {values: 0.7}

- name: range_downwards
  op: Range
  seed: 1
  inputs:
    start: {values: 10}
    limit: {values: -3}
    delta: {values: -1.5}

- name: range_stash_type
  op: Range
  seed: 1
  opset: 27
  attributes: {stash_type: 1}
  inputs:
    start: {values: 0.5}
    limit: {values: 16}
    delta: {values: 0.375}

- name: range_int32
  op: Range
  seed: 1
  dims: {limit: [10, 4, -90]}
  inputs:
    start: {values: 10, dtype: int32}
    limit: {values: limit, dtype: int32}
    delta: {values: -3, dtype: int32}

- name: range_int64
  op: Range
  seed: 1
  inputs:
    start: {values: 9007199254740993, dtype: int64}
    limit: {values: 9007199254741012, dtype: int64}
    delta: {values: 3, dtype: int64}
