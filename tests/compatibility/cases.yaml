- name: gemm
  op: Gemm
  opset: 17
  attributes: {transB: 1, alpha: 0.5}
  dims: {m: [1, 3], k: 4}
  dtypes: [float32, bfloat16]
  inputs:
    a: {shape: [m, k]}
    b: {shape: [2, k], fill: {uniform: [-1, 1]}}

- name: softmax
  op: Softmax
  sweep: {axis: [0, -1]}
  inputs: {x: {values: [[1, 2.5], [-3, 0]]}}
  tolerance: {rtol: 1e-5, atol: 1e-6}

- name: layers
  seed: 1
  repeat: 2
  inputs:
    x: {shape: [4, 3]}
    rows: {shape: [2], dtype: int64, fill: {integers: [0, 3]}}
  parameters:
    fc.weight: {shape: [2, 3], fill: {normal: [0, 0.5]}}
    fc.bias: {shape: [2], fill: 0.25}
    unused.weight: {shape: [2]}
  graph:
    - {op: Gemm, name: fc, inputs: [x, fc.weight, fc.bias], outputs: [h], attributes: {transB: 1}}
    - {op: Relu, inputs: [h], outputs: [r]}
    - {op: Gather, inputs: [r, rows], outputs: [y]}
  outputs: [y]
  loss: {type: cross_entropy, target: {values: [1, 0]}}
  frozen: [fc.bias]
  no_grad: ["unused.*"]

- name: square
  op: com.example.Square
  define:
    com.example.Square:
      inputs: [x]
      outputs: [y]
      graph: [{op: Mul, inputs: [x, x], outputs: [y]}]
      backward:
        - {op: Add, inputs: [x, x], outputs: [slope]}
        - {op: Mul, inputs: [slope, grad/y], outputs: [grad/x]}
  inputs: {x: {shape: [3], fill: {choice: [-1, 0.5, 2]}}}

- name: trained
  inputs: {x: {shape: [4, 3]}}
  parameters: {w: {shape: [3, 2]}}
  graph: [{op: MatMul, inputs: [x, w], outputs: [y]}]
  loss: {type: mse}
  train:
    steps: 4
    accumulate: 2
    clip_norm: 0.5
    optimizer: {type: adamw, lr: 0.01, betas: [0.9, 0.999], eps: 1e-8, weight_decay: 0.01}
    schedule: {type: linear, warmup: 1}
    checkpoint: {every: 2}
