# The operators that only draw. A backend has numbers of its own, so these show that it runs and
# gives the right type and shape. Only a distribution of no width has values that can be compared.

- name: random_normal
  op: RandomNormal
  seed: 1
  attributes: {shape: [3, 43]}

- name: random_normal_attributes
  op: RandomNormal
  seed: 1
  attributes: {shape: [67], dtype: 11, seed: 7.0, mean: 5.0, scale: 0.5}

- name: random_normal_like
  op: RandomNormalLike
  seed: 1
  inputs: {x: {shape: [3, 43]}}

- name: random_normal_like_attributes
  op: RandomNormalLike
  seed: 1
  attributes: {dtype: 1, seed: 7.0, mean: 5.0, scale: 0.5}
  inputs: {x: {shape: [67], dtype: int32}}

- name: random_uniform
  op: RandomUniform
  seed: 1
  attributes: {shape: [3, 43]}

- name: random_uniform_attributes
  op: RandomUniform
  seed: 1
  attributes: {shape: [67], dtype: 11, seed: 7.0, low: -3.0, high: -1.0}

- name: random_uniform_like
  op: RandomUniformLike
  seed: 1
  inputs: {x: {shape: [3, 43]}}

- name: random_uniform_like_attributes
  op: RandomUniformLike
  seed: 1
  attributes: {dtype: 1, seed: 7.0, low: -3.0, high: -1.0}
  inputs: {x: {shape: [67], dtype: int32}}

- name: random_normal_no_width
  op: RandomNormal
  seed: 1
  attributes: {shape: [67], mean: 5.0, scale: 0.0}

- name: random_normal_like_no_width
  op: RandomNormalLike
  seed: 1
  attributes: {mean: 5.0, scale: 0.0}
  inputs: {x: {shape: [67]}}

- name: random_uniform_no_width
  op: RandomUniform
  seed: 1
  attributes: {shape: [67], low: 0.5, high: 0.5}

- name: random_uniform_like_no_width
  op: RandomUniformLike
  seed: 1
  attributes: {low: 0.5, high: 0.5}
  inputs: {x: {shape: [67]}}

- name: bernoulli
  op: Bernoulli
  seed: 1
  inputs: {x: {shape: [67], fill: {uniform: [0, 1]}}}

- name: bernoulli_certain
  op: Bernoulli
  seed: 1
  attributes: {dtype: 9, seed: 7.0}
  inputs: {x: {shape: [67], fill: {integers: [0, 1]}}}

- name: multinomial
  op: Multinomial
  seed: 1
  inputs: {x: {shape: [3, 17]}}

- name: multinomial_attributes
  op: Multinomial
  seed: 1
  attributes: {sample_size: 33, dtype: 7, seed: 7.0}
  inputs: {x: {shape: [3, 17], fill: {normal: [0, 30]}}}
