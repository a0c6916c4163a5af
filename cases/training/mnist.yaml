# 784-500-10 with the loss inside the model, on 160 generated images: two full batches and a short one.
# scripts/train-mnist runs it on real files, and replaces `inputs`, `epochs` and `eval` to do so.
name: mnist_training
seed: 1
inputs:
  image: {shape: [160, 28, 28]}
  label: {shape: [160], fill: {integers: [0, 9]}}
parameters:
  fc1.weight: {shape: [500, 784], fill: {uniform: [-0.0357, 0.0357]}}
  fc1.bias: {shape: [500], fill: {uniform: [-0.0357, 0.0357]}}
  fc2.weight: {shape: [10, 500], fill: {uniform: [-0.0447, 0.0447]}}
  fc2.bias: {shape: [10], fill: {uniform: [-0.0447, 0.0447]}}
graph:
  - {op: Flatten, name: flatten, inputs: [image], outputs: [pixels]}
  - {op: Gemm, name: fc1, inputs: [pixels, fc1.weight, fc1.bias], outputs: [h], attributes: {transB: 1}}
  - {op: Relu, name: relu, inputs: [h], outputs: [r]}
  - {op: Gemm, name: fc2, inputs: [r, fc2.weight, fc2.bias], outputs: [logits], attributes: {transB: 1}}
  - {op: LogSoftmax, name: log_softmax, inputs: [logits], outputs: [probability]}
  - {op: NegativeLogLikelihoodLoss, name: nll, inputs: [probability, label], outputs: [loss]}
outputs: [loss, probability]
loss: {output: loss}
train:
  epochs: 2
  batch: 64
  shuffle: true
  optimizer: {type: sgd, lr: 0.01}
  eval: {batch: 160, fetch: [probability]}
