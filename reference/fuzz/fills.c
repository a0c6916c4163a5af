// The fills that suit each kind of input, the plainest first. "default" is no fill at all.
#include "reference/fuzz/fuzz.h"

const gg_fills gg_any_values = {
    "default|exact|special|some_zeros|some_special|wide_range|large_logits|large_mean|"
    "negative_mean|outliers|masked_rows|large_positions|{normal: [0, 0.001]}|{normal: [0, 8]}",
    "default|special|extremes|large_integers", "default|0|1"};

const gg_fills gg_summed_values = {
    "default|exact|some_zeros|some_nans|{uniform: [1, 2]}|outliers|large_mean|negative_mean|"
    "large_products|large_squares|cancelling|large_positions|{normal: [0, 0.001]}",
    "default|exact"};

const gg_fills gg_logit_values = {
    "default|exact|some_nans|masked_rows|masked_start|masked_end|band|large_logits|large_mean|"
    "negative_mean|outliers|{normal: [0, 8]}",
    "default"};

const gg_fills gg_moderate_values = {
    "default|exact|some_zeros|{normal: [0, 0.1]}|{uniform: [1, 2]}", "default"};

const gg_fills gg_positive_values = {
    "{uniform: [0.25, 4]}|{choice: [0, 1, 2]}|{uniform: [0.99, 1.01]}|{uniform: [0.0001, 0.01]}|"
    "large_mean|large_positions",
    "{integers: [1, 4]}|{integers: [1, 127]}"};

const gg_fills gg_nonzero_values = {
    "{uniform: [0.5, 2]}|{uniform: [-2, -0.5]}|{choice: [-3, -1, 0.5, 1, 7]}|large_mean|"
    "negative_mean|{uniform: [0.001, 0.01]}",
    "{integers: [1, 4]}|{integers: [1, 127]}"};

const gg_fills gg_values_within_one = {
    "{uniform: [-0.9, 0.9]}|exact|{uniform: [0.9, 1]}|{uniform: [-1, -0.9]}|{normal: [0, 0.001]}",
    "exact"};

const gg_fills gg_scale_values = {"{uniform: [0.02, 0.1]}|{choice: [0.125, 0.25, 1]}|{uniform: "
                                  "[0.5, 4]}|{uniform: [0.001, 0.004]}",
                                  "{integers: [1, 4]}"};

const gg_fills gg_mask_values = {"default|masked_end|masked_start|band|masked_rows",
                                 "1|masked_end|masked_start|band|masked_rows",
                                 "default|masked_end|masked_start|band|masked_rows|1",
                                 .is_free = true};

const gg_fills gg_code_values = {"default|large_logits|exact", "default|whole range|extremes",
                                 .is_free = true};
