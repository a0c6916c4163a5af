- name: stft
  seed: 1
  op: STFT
  dims: {frame: [7, 16], hop: [3, 17]}
  sweep: {onesided: [0, 1]}
  inputs:
    signal: {shape: [2, 41, 1]}
    step: {shape: [], fill: hop}
    window: {shape: [frame]}

- name: stft_without_a_window
  seed: 1
  op: STFT
  dims: {frame: [1, 8, 33]}
  inputs:
    signal: {shape: [1, 33, 1]}
    step: {shape: [], dtype: int32, fill: 4}
    window: null
    length: {shape: [], dtype: int32, fill: frame}

- name: stft_complex
  seed: 1
  op: STFT
  attributes: {onesided: 0}
  inputs:
    signal: {shape: [2, 21, 2]}
    step: {shape: [], fill: 5}
    window: {shape: [8]}
    length: {shape: [], fill: 8}
