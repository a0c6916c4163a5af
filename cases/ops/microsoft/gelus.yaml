# ONNX Runtime's Gelu, BiasGelu, FastGelu and QuickGelu.

- name: ms_gelu
  op: com.microsoft.Gelu
  seed: 1
  dtypes: [float32, float16, bfloat16]
  inputs:
    x: {shape: [3, 37], fill: {normal: [0, 2]}}

- name: ms_bias_gelu
  op: com.microsoft.BiasGelu
  seed: 1
  dtypes: [float32, float16, bfloat16]
  inputs:
    x: {shape: [2, 3, 37]}
    bias: {shape: [37]}

- name: ms_fast_gelu
  op: com.microsoft.FastGelu
  seed: 1
  dtypes: [float32, float16, bfloat16]
  inputs:
    x: {shape: [2, 3, 37]}
    bias: {shape: [37]}

- name: ms_fast_gelu_no_bias
  op: com.microsoft.FastGelu
  seed: 1
  inputs:
    x: {shape: [3, 37], fill: {normal: [0, 3]}}

- name: ms_quick_gelu
  op: com.microsoft.QuickGelu
  seed: 1
  dtypes: [float32, float16, bfloat16]
  sweep: {alpha: [null, 1.0]}
  inputs:
    x: {shape: [3, 37], fill: {normal: [0, 2]}}
