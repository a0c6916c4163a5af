# Gradients next to a value that float16 cannot hold.

# A kernel may read the infinite result, or compute it anew and wider.
- name: exp_overflowed_result
  op: Exp
  dtypes: [float16]
  inputs: {x: {values: [11.2, 11.3, 11.4, 11.5, 1]}}

# The terms of the divisor's gradient overflow with either sign before they are summed.
- name: div_overflowed_terms
  op: Div
  dtypes: [float16]
  inputs: {a: {shape: [16], fill: 30000}, b: {values: 0.5}}

# The whole quotient does not fit, though the gradient may.
- name: mod_overflowed_quotient
  op: Mod
  dtypes: [float16]
  attributes: {fmod: 1}
  inputs: {a: {shape: [4], fill: 60000}, b: {values: [0.6, 2, 0.7, 0.8]}}

# A cotangent may reach float16 by way of float32, and so be rounded twice.
- name: cast_gradient_rounded_twice
  op: Cast
  attributes: {to: float64}
  inputs: {x: {shape: [20000], dtype: float16}}
