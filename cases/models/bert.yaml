# A two-layer BERT with a head of three linear layers, exported from PyTorch at opset 19.
# tools/make_bert_head.py makes such a file.

# Only the pooler and the head are trained.
- name: bert_head
  <<: &bert
    model: bert_head.onnx
    seed: 1
    dims: {batch: 4, sequence: 16}
    inputs:
      input_ids: {fill: {integers: [0, 99]}}
      attention_mask: {fill: mask}
      token_type_ids: {fill: {integers: [0, 1]}}
    loss: {type: bce_with_logits, target: {fill: {integers: [0, 1]}}}
  requires_grad: ["bert.pooler.dense.*", "linear*"]

- name: bert_full
  <<: *bert
