# A small ResNet with random weights: strided convolutions, batch norms in inference, a max pool
# and residual blocks.
- name: cnn
  seed: 1
  model: cnn.onnx
  dims: {batch: 3}
  loss: {type: cross_entropy, target: {fill: {integers: [0, 4]}}}
