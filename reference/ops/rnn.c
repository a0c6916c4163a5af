// RNN: H = f(X W^T + H R^T + Wb + Rb) at each step.
#include "reference/kernels/kit.h"
#include "reference/kernels/recurrence.h"

static void rnn_step(gg_builder *b, const gg_cell *cell, gg_value *const *x, gg_value **state) {
    state[0] = gg_cell_gate(b, cell, 0, gg_add(b, x[0], gg_cell_recur(b, cell, 0, state[0])));
}

static const gg_recurrence rnn = {1, 1, {"Tanh"}, rnn_step};

static gg_status rnn_expand(gg_builder *b, gg_expansion *e) {
    return gg_recurrence_expand(b, e, &rnn);
}

static void rnn_fuzz(gg_fuzz *f) {
    gg_recurrence_fuzz(f, &rnn);
}

const gg_op gg_op_rnn = {
    .name = "RNN",
    .versions = {1, 7, 14, 22},
    .types = GG_FLOATS,
    .inputs = {GG_RECURRENT_INPUTS},
    .outputs = 2,
    .required_outputs = 2,
    .attributes = {GG_RECURRENT_ATTRIBUTES},
    .expand = rnn_expand,
    .fuzz = rnn_fuzz,
};
