# A vision transformer of two layers with random weights, on nine patches and a class token.
- name: vit
  seed: 1
  model: vit.onnx
  dims: {batch: 3}
  loss: {type: cross_entropy, target: {fill: {integers: [0, 4]}}}
