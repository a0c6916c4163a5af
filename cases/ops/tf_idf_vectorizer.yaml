# TfIdfVectorizer, on few tokens so that every n-gram is likely to occur.

- name: tf_idf_vectorizer
  op: TfIdfVectorizer
  seed: 1
  attributes:
    pool_int64s: [0, 2, 0, 1, 2, 2, 1, 0, 0, 1, 2, 1, 1, 0]
    ngram_counts: [0, 2, 8]
    ngram_indexes: [0, 1, 2, 3, 4, 5, 6]
    weights: [0.5, -1.3, 2.0, 0.7, 3.1, -0.2, 1.9]
    min_gram_length: 1
    max_gram_length: 3
  sweep: {mode: [TF, IDF, TFIDF], max_skip_count: [0, 2]}
  inputs:
    x: {shape: [3, 33], fill: {integers: [0, 2]}}

- name: tf_idf_vectorizer_bigrams
  op: TfIdfVectorizer
  seed: 1
  attributes:
    pool_int64s: [0, 2, 0, 1, 2, 2, 1, 0, 0, 1, 2, 1, 1, 0]
    ngram_counts: [0, 2, 8]
    ngram_indexes: [8, 0, 5, 1, 3, 2, 6]
    mode: TF
    min_gram_length: 2
    max_gram_length: 2
    max_skip_count: 1
  dims: {n: [1, 65]}
  inputs:
    x: {shape: [n], dtype: int32, fill: {integers: [0, 2]}}

- name: tf_idf_vectorizer_more_unigrams
  op: TfIdfVectorizer
  seed: 1
  attributes:
    pool_int64s: [0, 1, 2, 3, 1, 2, 3, 0]
    ngram_counts: [0, 4]
    ngram_indexes: [0, 1, 2, 3, 4, 5]
    mode: TF
    min_gram_length: 1
    max_gram_length: 2
    max_skip_count: 0
  inputs: {x: {shape: [65], fill: {integers: [0, 3]}}}
