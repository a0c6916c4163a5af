// The cases of the tests of shards, baselines and interruption.
#pragma once

#include "tests/support/support.h"

// In this order: exp[n=3], exp[n=50], exp[n=700], product, tanh, last.
static inline const char *gg_gate_cases(void) {
    return gg_test_write(
        "gate.yaml", "- {name: exp, op: Exp, dims: {n: [3, 50, 700]}, inputs: {x: {shape: [n]}}}\n"
                     "- {name: product, op: MatMul,\n"
                     "   inputs: {a: {shape: [4, 64]}, b: {shape: [64, 5]}}}\n"
                     "- {name: tanh, op: Tanh, inputs: {x: {shape: [9]}}}\n"
                     "- {name: last, op: Neg, inputs: {x: {shape: [2]}}}\n");
}
