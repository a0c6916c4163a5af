# Rows as wide as a vocabulary: embeddings, logits, the loss, and sampling.

- name: softmax_vocabulary
  op: Softmax
  <<: &logits
    seed: 1
    dtypes: [float16, bfloat16]
    requires_grad: []
    inputs: {x: {shape: [1, 50257], fill: {normal: [0, 4]}}}
- {name: log_softmax_vocabulary, op: LogSoftmax, <<: *logits, dtypes: [bfloat16]}
- {name: arg_max_vocabulary, op: ArgMax, <<: *logits, attributes: {axis: -1}}

- name: softmax_vocabulary_gradient
  op: Softmax
  seed: 1
  inputs: {x: {shape: [2, 33001], fill: {normal: [0, 4]}}}

- name: cum_sum_vocabulary
  op: CumSum
  seed: 1
  requires_grad: []
  inputs: {x: {shape: [1, 32003], fill: {uniform: [0, 0.0001]}}, axis: {values: -1}}

# A router picks experts, and in a half type some of their scores tie.
- name: top_k_experts
  op: TopK
  <<: *logits
  inputs: {x: {shape: [5, 256], fill: {uniform: [0, 1]}}, k: {values: [8]}}

- name: top_k_vocabulary
  op: TopK
  <<: *logits
  dtypes: [float32]
  inputs: {x: {shape: [1, 70001]}, k: {values: [50]}}

# The labels lie past 2^15, and one is ignored.
- name: softmax_cross_entropy_loss_vocabulary
  op: SoftmaxCrossEntropyLoss
  <<: &half
    seed: 1
    dtypes: [float16, bfloat16]
  attributes: {ignore_index: -100}
  inputs:
    x: {shape: [2, 32771], fill: {normal: [0, 4]}}
    labels: {values: [32770, -100]}

# Most tokens are a prompt's, which the mean does not count.
- name: softmax_cross_entropy_loss_prompt
  op: SoftmaxCrossEntropyLoss
  <<: *half
  attributes: {ignore_index: -100}
  sweep: {reduction: [mean, sum, none]}
  inputs:
    x: {shape: [11, 264], fill: {normal: [0, 4]}}
    labels: {values: [-100, -100, -100, -100, 0, 263, 7, -100, -100, 256, -100]}

# An online softmax meets whole blocks of -inf, or a maximum far below the 0 of its padding.
- name: softmax_masked_start
  op: Softmax
  <<: &start
    <<: *half
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [4, 1100], fill: masked_start}}
- {name: log_softmax_masked_start, op: LogSoftmax, <<: *start, requires_grad: []}
- name: softmax_masked_end
  op: Softmax
  <<: *start
  inputs: {x: {shape: [4, 1100], fill: masked_end}}

- name: softmax_negative_mean
  op: Softmax
  <<: &negative
    <<: *half
    dtypes: [float32, float16]
    inputs: {x: {shape: [2, 1100], fill: negative_mean}}
- {name: log_softmax_negative_mean, op: LogSoftmax, <<: *negative}
- {name: arg_max_negative_mean, op: ArgMax, <<: *negative, attributes: {axis: -1}}
- name: softmax_cross_entropy_loss_negative_mean
  op: SoftmaxCrossEntropyLoss
  <<: *negative
  inputs: {x: {shape: [2, 1100], fill: negative_mean}, labels: {values: [1099, 0]}}

- name: gather_vocabulary
  op: Gather
  <<: *logits
  inputs:
    table: {shape: [65600, 1]}
    ids: {values: [[0, 2049, 32768, 65535, 65536, 65599]]}
