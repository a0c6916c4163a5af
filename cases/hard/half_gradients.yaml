# The gradients of elementwise operators in float16 and bfloat16, which are often kernels of their
# own. Those of the other operators are in half.yaml and in each operator's file.

- name: abs_half_gradient
  op: Abs
  <<: &signed
    seed: 1
    dtypes: [float16, bfloat16]
    inputs: {x: {shape: [3, 43], fill: {normal: [0, 2]}}}
- {name: neg_half_gradient, op: Neg, <<: *signed}
- {name: sign_half_gradient, op: Sign, <<: *signed}
- {name: floor_half_gradient, op: Floor, <<: *signed}
- {name: ceil_half_gradient, op: Ceil, <<: *signed}
- {name: round_half_gradient, op: Round, <<: *signed}
- {name: relu_half_gradient, op: Relu, <<: *signed}
- {name: leaky_relu_half_gradient, op: LeakyRelu, <<: *signed}
- {name: elu_half_gradient, op: Elu, <<: *signed}
- {name: selu_half_gradient, op: Selu, <<: *signed}
- {name: celu_half_gradient, op: Celu, <<: *signed}
- {name: thresholded_relu_half_gradient, op: ThresholdedRelu, <<: *signed}
- {name: shrink_half_gradient, op: Shrink, <<: *signed}
- {name: hard_sigmoid_half_gradient, op: HardSigmoid, <<: *signed}
- {name: hard_swish_half_gradient, op: HardSwish, <<: *signed}
- {name: sigmoid_half_gradient, op: Sigmoid, <<: *signed}
- {name: tanh_half_gradient, op: Tanh, <<: *signed}
- {name: softplus_half_gradient, op: Softplus, <<: *signed}
- {name: softsign_half_gradient, op: Softsign, <<: *signed}
- {name: mish_half_gradient, op: Mish, <<: *signed}
- {name: swish_half_gradient, op: Swish, <<: *signed}
- {name: erf_half_gradient, op: Erf, <<: *signed}
- {name: exp_half_gradient, op: Exp, <<: *signed}
- {name: expm1_half_gradient, op: Expm1, <<: *signed}
- {name: sin_half_gradient, op: Sin, <<: *signed}
- {name: cos_half_gradient, op: Cos, <<: *signed}
- {name: atan_half_gradient, op: Atan, <<: *signed}
- {name: sinh_half_gradient, op: Sinh, <<: *signed}
- {name: cosh_half_gradient, op: Cosh, <<: *signed}
- {name: asinh_half_gradient, op: Asinh, <<: *signed}
- {name: gelu_half_gradient, op: Gelu, <<: *signed, sweep: {approximate: [none, tanh]}}
- {name: cast_half_gradient, op: Cast, <<: *signed, sweep: {to: [1, 11]}}

- name: log_half_gradient
  op: Log
  <<: &fraction
    seed: 1
    dtypes: [float16, bfloat16]
    inputs: {x: {shape: [3, 43], fill: {uniform: [0.1, 0.9]}}}
- {name: log1p_half_gradient, op: Log1p, <<: *fraction}
- {name: sqrt_half_gradient, op: Sqrt, <<: *fraction}
- {name: reciprocal_half_gradient, op: Reciprocal, <<: *fraction}
- {name: tan_half_gradient, op: Tan, <<: *fraction}
- {name: asin_half_gradient, op: Asin, <<: *fraction}
- {name: acos_half_gradient, op: Acos, <<: *fraction}
- {name: atanh_half_gradient, op: Atanh, <<: *fraction}
- name: acosh_half_gradient
  op: Acosh
  <<: *fraction
  inputs: {x: {shape: [3, 43], fill: {uniform: [1.1, 9]}}}

- name: max_half_gradient
  op: Max
  <<: &pair
    seed: 1
    dtypes: [float16, bfloat16]
    inputs: {a: {shape: [3, 43]}, b: {shape: [43]}}
- {name: min_half_gradient, op: Min, <<: *pair}
- {name: prelu_half_gradient, op: PRelu, <<: *pair}
- {name: cast_like_half_gradient, op: CastLike, <<: *pair}
- name: mod_half_gradient
  op: Mod
  <<: *pair
  attributes: {fmod: 1}
  inputs: {a: {shape: [3, 43]}, b: {shape: [43], fill: {choice: [-1.5, -0.7, 0.4, 1.3]}}}
- name: where_half_gradient
  op: Where
  <<: *pair
  inputs: {condition: {shape: [3, 43]}, a: {shape: [3, 43]}, b: {shape: [43]}}
- name: clip_half_gradient
  op: Clip
  <<: *pair
  inputs: {x: {shape: [3, 43]}, low: {values: -0.5}, high: {values: 0.75}}
