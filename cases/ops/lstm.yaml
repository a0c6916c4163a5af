- name: lstm
  seed: 1
  op: LSTM
  dims: {steps: [1, 7]}
  attributes: {hidden_size: 5}
  sweep: {direction: [forward, reverse]}
  inputs:
    x: {shape: [steps, 3, 3]}
    w: {shape: [1, 20, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [1, 20, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [1, 40], fill: {normal: [0, 0.5]}}
    lengths: null
    h: {shape: [1, 3, 5]}
    c: {shape: [1, 3, 5]}

- name: lstm_wide_without_bias
  seed: 1
  op: LSTM
  opset: 7
  attributes: {hidden_size: 17}
  inputs:
    x: {shape: [3, 1, 33]}
    w: {shape: [1, 68, 33], fill: {normal: [0, 0.2]}}
    r: {shape: [1, 68, 17], fill: {normal: [0, 0.2]}}

- name: lstm_bidirectional_lengths
  seed: 1
  op: LSTM
  dtypes: [float32, float16, bfloat16]
  attributes: {hidden_size: 5, direction: bidirectional}
  inputs:
    x: {shape: [4, 3, 3]}
    w: {shape: [2, 20, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [2, 20, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [2, 40], fill: {normal: [0, 0.5]}}
    lengths: {dtype: int32, values: [4, 1, 3]}
    h: {shape: [2, 3, 5]}
    c: {shape: [2, 3, 5]}
    p: {shape: [2, 15], fill: {normal: [0, 0.5]}}

- name: lstm_batch_first
  seed: 1
  op: LSTM
  attributes: {hidden_size: 5, direction: bidirectional, layout: 1}
  inputs:
    x: {shape: [3, 5, 3]}
    w: {shape: [2, 20, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [2, 20, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [2, 40], fill: {normal: [0, 0.5]}}
    lengths: {dtype: int32, values: [2, 5, 3]}
    h: {shape: [3, 2, 5]}
    c: {shape: [3, 2, 5]}

- name: lstm_last_state_only
  seed: 1
  op: LSTM
  attributes: {hidden_size: 1}
  outputs: ["", last]
  inputs:
    x: {shape: [17, 3, 1]}
    w: {shape: [1, 4, 1], fill: {normal: [0, 0.5]}}
    r: {shape: [1, 4, 1], fill: {normal: [0, 0.5]}}
    b: {shape: [1, 8], fill: {normal: [0, 0.5]}}

- name: lstm_saturated
  seed: 1
  op: LSTM
  attributes: {hidden_size: 5}
  inputs:
    x: {shape: [3, 3, 3], fill: {normal: [0, 40]}}
    w: {shape: [1, 20, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [1, 20, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [1, 40], fill: {normal: [0, 0.5]}}

# Two steps from zero keep the cell within `clip`: whether it is clipped too is left open.
- name: lstm_clip
  seed: 1
  op: LSTM
  attributes: {hidden_size: 5, clip: 1.25}
  inputs:
    x: {shape: [2, 3, 3], fill: {normal: [0, 2]}}
    w: {shape: [1, 20, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [1, 20, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [1, 40], fill: {normal: [0, 0.5]}}

- name: lstm_peepholes
  seed: 1
  op: LSTM
  attributes: {hidden_size: 5}
  sweep: {input_forget: [0, 1]}
  inputs:
    x: {shape: [4, 3, 3]}
    w: {shape: [1, 20, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [1, 20, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [1, 40], fill: {normal: [0, 0.5]}}
    lengths: null
    h: {shape: [1, 3, 5]}
    c: {shape: [1, 3, 5]}
    p: {shape: [1, 15], fill: {normal: [0, 0.5]}}

- name: lstm_activations
  seed: 1
  op: LSTM
  attributes:
    hidden_size: 5
    direction: bidirectional
    activations: [HardSigmoid, Softsign, Tanh, Sigmoid, ScaledTanh, Elu]
    activation_alpha: [0.3, 1.5, 0.5]
    activation_beta: [0.4, 0.75]
  inputs:
    x: {shape: [3, 3, 3]}
    w: {shape: [2, 20, 3], fill: {normal: [0, 0.5]}}
    r: {shape: [2, 20, 5], fill: {normal: [0, 0.5]}}
    b: {shape: [2, 40], fill: {normal: [0, 0.5]}}
