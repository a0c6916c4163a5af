// What RNN, GRU and LSTM share: all but the equations of one step.
#pragma once

#include "reference/program/builder.h"

enum { GG_MOST_GATES = 4, GG_MOST_STATES = 2, GG_MOST_ACTIVATIONS = 3 };

typedef struct gg_activation {
    const char *name;
    double alpha, beta;
} gg_activation;

// One direction of a layer. Its tensors are given gate by gate, in the operator's order.
typedef struct gg_cell {
    const gg_call *call;
    gg_activation activations[GG_MOST_ACTIVATIONS];
    gg_value *recurrent[GG_MOST_GATES]; // R^T
    gg_value *bias[GG_MOST_GATES];      // Rb, or NULL
    gg_value *peephole[GG_MOST_GATES];  // P, or NULL
} gg_cell;

typedef struct gg_recurrence {
    int gates, states;
    const char *activations[GG_MOST_ACTIVATIONS]; // the defaults

    // Takes `state` (H, then C) one step on. x[gate] is X_t W^T + Wb.
    void (*step)(gg_builder *b, const gg_cell *cell, gg_value *const *x, gg_value **state);
} gg_recurrence;

gg_status gg_recurrence_expand(gg_builder *b, gg_expansion *e, const gg_recurrence *kind);

void gg_recurrence_fuzz(struct gg_fuzz *f, const gg_recurrence *kind);

// h R^T + Rb
gg_value *gg_cell_recur(gg_builder *b, const gg_cell *cell, int gate, gg_value *h);

// Activation k of the cell, and the same of x within `clip`.
gg_value *gg_cell_activate(gg_builder *b, const gg_cell *cell, int k, gg_value *x);
gg_value *gg_cell_gate(gg_builder *b, const gg_cell *cell, int k, gg_value *x);

#define GG_RECURRENT_INPUTS                                                                        \
    {"X", GG_T}, {"W", GG_T}, {"R", GG_T}, {"B", GG_T | GG_OPTIONAL},                              \
        {"sequence_lens", GG_INDEX | GG_OPTIONAL}, {                                               \
        "initial_h", GG_T | GG_OPTIONAL                                                            \
    }

#define GG_RECURRENT_ATTRIBUTES                                                                    \
    {"activation_alpha", GG_FLOAT_LIST}, {"activation_beta", GG_FLOAT_LIST},                       \
        {"activations", GG_TEXT_LIST}, {"clip", GG_FLOAT, .no_default = true},                     \
        {"direction", GG_TEXT, .choices = "forward|reverse|bidirectional"},                        \
        {"hidden_size", GG_INT, .no_default = true}, {"layout", GG_INT, .since = 14}, {            \
        "output_sequence", GG_INT, .until = 7                                                      \
    }
