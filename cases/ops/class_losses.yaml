# SoftmaxCrossEntropyLoss and NegativeLogLikelihoodLoss.

- name: softmax_cross_entropy_loss_classes
  op: SoftmaxCrossEntropyLoss
  seed: 1
  dims: {c: [17, 1025]}
  inputs: {x: {shape: [7, c]}, labels: {shape: [7], fill: {integers: [0, 16]}}}

- name: softmax_cross_entropy_loss_one_class
  op: SoftmaxCrossEntropyLoss
  seed: 1
  inputs: {x: {shape: [3, 1]}, labels: {shape: [3], fill: 0}}

- name: softmax_cross_entropy_loss_weights
  op: SoftmaxCrossEntropyLoss
  seed: 1
  sweep: {reduction: [mean, sum, none]}
  inputs:
    x: {shape: [33, 5]}
    labels: {shape: [33], fill: {integers: [0, 4]}}
    weights: {shape: [5], fill: {uniform: [0.25, 2]}}

- name: softmax_cross_entropy_loss_ignored
  op: SoftmaxCrossEntropyLoss
  seed: 1
  attributes: {ignore_index: -100}
  sweep: {reduction: [mean, sum, none]}
  inputs: {x: {shape: [6, 5]}, labels: {values: [4, -100, 0, 2, -100, 2]}}

- name: softmax_cross_entropy_loss_ignored_class
  op: SoftmaxCrossEntropyLoss
  seed: 1
  sweep: {ignore_index: [0, 4]}
  inputs:
    x: {shape: [3, 5, 2, 7]}
    labels: {shape: [3, 2, 7], fill: {integers: [0, 4]}}
    weights: {shape: [5], fill: {uniform: [0.25, 2]}}

- name: softmax_cross_entropy_loss_all_ignored
  op: SoftmaxCrossEntropyLoss
  seed: 1
  attributes: {ignore_index: 7, reduction: sum}
  inputs: {x: {shape: [3, 5]}, labels: {shape: [3], fill: 7}}

- name: softmax_cross_entropy_loss_int32_labels
  op: SoftmaxCrossEntropyLoss
  seed: 1
  opset: 12
  attributes: {reduction: none}
  inputs: {x: {shape: [2, 5, 3]}, labels: {shape: [2, 3], dtype: int32, fill: {integers: [0, 4]}}}

# A class that no label picks may be -inf.
- name: softmax_cross_entropy_loss_masked
  op: SoftmaxCrossEntropyLoss
  seed: 1
  inputs: {x: {values: [[1.5, -.inf, 2], [-.inf, -1, 0.5]]}, labels: {values: [0, 2]}}

- name: softmax_cross_entropy_loss_log_prob
  op: SoftmaxCrossEntropyLoss
  seed: 1
  dtypes: [float32, float16, bfloat16]
  attributes: {ignore_index: 1}
  outputs: 2
  inputs:
    x: {shape: [3, 5, 7]}
    labels: {shape: [3, 7], fill: {integers: [0, 4]}}
    weights: {shape: [5], fill: {uniform: [0.25, 2]}}

- name: softmax_cross_entropy_loss_large
  op: SoftmaxCrossEntropyLoss
  seed: 1
  attributes: {reduction: none}
  dims: {mean: [-200, 200]}
  inputs:
    x: {shape: [5, 33], fill: {normal: [mean, 20]}}
    labels: {shape: [5], fill: {integers: [0, 32]}}

- name: negative_log_likelihood_loss_classes
  op: NegativeLogLikelihoodLoss
  seed: 1
  dims: {c: [17, 1025]}
  inputs: {x: {shape: [7, c]}, labels: {shape: [7], fill: {integers: [0, 16]}}}

- name: negative_log_likelihood_loss_one_class
  op: NegativeLogLikelihoodLoss
  seed: 1
  inputs: {x: {shape: [3, 1]}, labels: {shape: [3], fill: 0}}

- name: negative_log_likelihood_loss_weights
  op: NegativeLogLikelihoodLoss
  seed: 1
  sweep: {reduction: [mean, sum, none]}
  inputs:
    x: {shape: [33, 5]}
    labels: {shape: [33], fill: {integers: [0, 4]}}
    weights: {shape: [5], fill: {uniform: [0.25, 2]}}

- name: negative_log_likelihood_loss_ignored
  op: NegativeLogLikelihoodLoss
  seed: 1
  attributes: {ignore_index: -100}
  sweep: {reduction: [mean, sum, none]}
  inputs: {x: {shape: [6, 5]}, labels: {values: [4, -100, 0, 2, -100, 2]}}

- name: negative_log_likelihood_loss_ignored_class
  op: NegativeLogLikelihoodLoss
  seed: 1
  dtypes: [float32, float16, bfloat16]
  sweep: {ignore_index: [0, 4]}
  inputs:
    x: {shape: [3, 5, 2, 7]}
    labels: {shape: [3, 2, 7], fill: {integers: [0, 4]}}
    weights: {shape: [5], fill: {uniform: [0.25, 2]}}

- name: negative_log_likelihood_loss_all_ignored
  op: NegativeLogLikelihoodLoss
  seed: 1
  attributes: {ignore_index: 7, reduction: sum}
  inputs: {x: {shape: [3, 5]}, labels: {shape: [3], fill: 7}}

- name: negative_log_likelihood_loss_int32_labels
  op: NegativeLogLikelihoodLoss
  seed: 1
  opset: 12
  attributes: {reduction: none}
  inputs: {x: {shape: [2, 5, 3]}, labels: {shape: [2, 3], dtype: int32, fill: {integers: [0, 4]}}}

# A class that no label picks may be -inf.
- name: negative_log_likelihood_loss_masked
  op: NegativeLogLikelihoodLoss
  seed: 1
  inputs: {x: {values: [[1.5, -.inf, 2], [-.inf, -1, 0.5]]}, labels: {values: [0, 2]}}
