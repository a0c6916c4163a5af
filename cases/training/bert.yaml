# Fine-tuning the pooler and the head of a BERT whose body is frozen.
name: bert_head_training
model: ../models/bert_head.onnx
seed: 1
dims: {sequence: 16}
inputs:
  input_ids: {fill: {integers: [0, 99]}}
  attention_mask: {fill: mask}
  token_type_ids: {fill: {integers: [0, 1]}}
requires_grad: ["bert.pooler.dense.*", "linear*"]
loss: {type: bce_with_logits, target: {fill: {integers: [0, 1]}}}
train:
  steps: 4
  batch: 4
  accumulate: 2
  clip_norm: 0.5
  optimizer: {type: adamw, lr: 0.001, weight_decay: 0.01}
  schedule: {type: linear, warmup: 1}
