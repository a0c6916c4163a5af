# The mean losses of gradgate's own domain.

- name: mse_loss
  op: ai.gradgate.MSELoss
  seed: 1
  dims: {n: [1, 43, 343]}
  inputs: {prediction: {shape: [3, n]}, target: {shape: [3, n]}}

- name: mse_loss_scalar
  op: ai.gradgate.MSELoss
  seed: 1
  inputs: {prediction: {shape: []}, target: {shape: []}}

- name: l1_loss
  op: ai.gradgate.L1Loss
  seed: 1
  dims: {n: [1, 43, 343]}
  inputs: {prediction: {shape: [3, n]}, target: {shape: [3, n]}}

- name: l1_loss_scalar
  op: ai.gradgate.L1Loss
  seed: 1
  inputs: {prediction: {shape: []}, target: {shape: []}}

- name: bce_with_logits_loss
  op: ai.gradgate.BCEWithLogitsLoss
  seed: 1
  dims: {n: [1, 43, 343]}
  inputs: {prediction: {shape: [3, n]}, target: {shape: [3, n], fill: {uniform: [0, 1]}}}

- name: bce_with_logits_loss_scalar
  op: ai.gradgate.BCEWithLogitsLoss
  seed: 1
  inputs: {prediction: {shape: []}, target: {shape: [], fill: {uniform: [0, 1]}}}

- name: mse_loss_large_mean
  op: ai.gradgate.MSELoss
  seed: 1
  inputs:
    prediction: {shape: [67], fill: {normal: [1000, 1]}}
    target: {shape: [67], fill: {normal: [1000, 1]}}

- name: l1_loss_at_kink
  op: ai.gradgate.L1Loss
  seed: 1
  inputs:
    prediction: {shape: [67], fill: {integers: [-1, 1]}}
    target: {shape: [67], fill: {integers: [-1, 1]}}

- name: bce_with_logits_loss_large_logits
  op: ai.gradgate.BCEWithLogitsLoss
  seed: 1
  inputs:
    prediction: {shape: [67], fill: {normal: [0, 60]}}
    target: {shape: [67], fill: {integers: [0, 1]}}

- name: bce_with_logits_loss_zero_logits
  op: ai.gradgate.BCEWithLogitsLoss
  seed: 1
  inputs:
    prediction: {shape: [67], fill: {integers: [-1, 1]}}
    target: {shape: [67], fill: {integers: [0, 1]}}
