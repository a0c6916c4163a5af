// One step of a recurrent layer, forward and backward, for one sample in one direction.
#pragma once

#include "cpu/real/real.h"

#define gg_cpu_rnn_cell GG_TYPED(gg_cpu_rnn_cell)
#define gg_cpu_gru_cell GG_TYPED(gg_cpu_gru_cell)
#define gg_cpu_lstm_cell GG_TYPED(gg_cpu_lstm_cell)

#define GG_CPU_ACTIVATIONS "Sigmoid Tanh Relu"
enum { GG_CPU_SIGMOID, GG_CPU_TANH, GG_CPU_RELU };

// The recurrent parameters of a direction, or their gradients. Those left out are zeros.
typedef struct gg_cpu_recurrence {
    number *weights, *bias, *peepholes;
} gg_cpu_recurrence;

typedef struct gg_cpu_layer {
    int64_t hidden;
    int activations[3];
    number clip;
    bool linear_before_reset;
    gg_cpu_recurrence values, gradients;
    number *work; // two rows of `hidden`
} gg_cpu_layer;

// The values of a step, or their cotangents. `input` is x W' + Wb. The state after the step
// lies `hidden` elements after the state before it, `h` and `c`.
typedef struct gg_cpu_step {
    number *input, *gates, *h, *c;
} gg_cpu_step;

typedef struct gg_cpu_cell {
    int gates, activation_count, activations[3];
    void (*forward)(const gg_cpu_layer *layer, const gg_cpu_step *step);

    // From the cotangent of the later state: sets that of `input`, and adds to those of the
    // earlier state and of the parameters.
    void (*backward)(const gg_cpu_layer *layer, const gg_cpu_step *step, const gg_cpu_step *d);
} gg_cpu_cell;

extern const gg_cpu_cell gg_cpu_rnn_cell, gg_cpu_gru_cell, gg_cpu_lstm_cell;
