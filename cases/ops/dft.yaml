- name: dft
  seed: 1
  op: DFT
  dims: {length: [1, 17, 64], parts: [1, 2]}
  sweep: {inverse: [0, 1]}
  inputs:
    x: {shape: [2, length, parts]}

- name: dft_cut_or_padded
  seed: 1
  op: DFT
  dims: {n: [4, 12], along: [0, -3]}
  inputs:
    x: {shape: [6, 7, 3, 2]}
    length: {shape: [], fill: n}
    axis: {shape: [], fill: along}

- name: dft_of_a_real_signal
  seed: 1
  op: DFT
  attributes: {onesided: 1}
  dims: {length: [8, 33]}
  inputs:
    x: {shape: [3, length, 1]}

# The imaginary parts of the first bin, and of the last of an even length, are not read.
- name: dft_to_a_real_signal
  seed: 1
  op: DFT
  attributes: {onesided: 1, inverse: 1}
  dims: {n: [5, 8, 9, 14]}
  inputs:
    x: {shape: [2, 5, 2]}
    length: {shape: [], fill: n}

- name: dft_long
  seed: 1
  op: DFT
  dims: {length: [400, 1024]}
  inputs:
    x: {shape: [1, length, 2]}

- name: dft_large_mean
  seed: 1
  op: DFT
  inputs:
    x: {shape: [1, 256, 1], fill: {normal: [100, 1]}}

- name: dft_axis_attribute
  seed: 1
  op: DFT
  opset: 17
  sweep: {axis: [0, 2]}
  inputs:
    x: {shape: [4, 3, 6, 2]}

- name: dft_old_default_axis
  seed: 1
  op: DFT
  opset: 17
  inputs:
    x: {shape: [2, 4, 3, 2]}
