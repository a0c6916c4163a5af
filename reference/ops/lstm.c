// LSTM, with a = X W^T + H R^T + Wb + Rb for each gate:
//   i = f(a_i + Pi C),  forget = f(a_f + Pf C),  or 1 - i if input_forget
//   C = forget C + i g(a_c)
//   H = f(a_o + Po C) h(C)
// `clip` holds the four gates. The text leaves open whether it holds C under h too; it does not
// here, nor in ONNX Runtime.
#include "reference/kernels/kit.h"
#include "reference/kernels/recurrence.h"

enum { INPUT, OUTPUT, FORGET, CELL };
enum { F, G, H };

static gg_value *open_gate(gg_builder *b, const gg_cell *cell, int gate, gg_value *const *x,
                           gg_value *const *state) {
    gg_value *sum = gg_add(b, x[gate], gg_cell_recur(b, cell, gate, state[0]));
    if (cell->peephole[gate])
        sum = gg_add(b, sum, gg_mul(b, cell->peephole[gate], state[1]));
    return gg_cell_gate(b, cell, gate == CELL ? G : F, sum);
}

static void lstm_step(gg_builder *b, const gg_cell *cell, gg_value *const *x, gg_value **state) {
    gg_value *input = open_gate(b, cell, INPUT, x, state);
    gg_value *forget = gg_int(cell->call, "input_forget") ? gg_one_minus(b, input)
                                                          : open_gate(b, cell, FORGET, x, state);
    gg_value *written = gg_mul(b, input, open_gate(b, cell, CELL, x, state));
    state[1] = gg_add(b, gg_mul(b, forget, state[1]), written);
    gg_value *output = open_gate(b, cell, OUTPUT, x, state);
    state[0] = gg_mul(b, output, gg_cell_activate(b, cell, H, state[1]));
}

static const gg_recurrence lstm = {4, 2, {"Sigmoid", "Tanh", "Tanh"}, lstm_step};

static gg_status lstm_expand(gg_builder *b, gg_expansion *e) {
    return gg_recurrence_expand(b, e, &lstm);
}

static void lstm_fuzz(gg_fuzz *f) {
    gg_recurrence_fuzz(f, &lstm);
}

const gg_op gg_op_lstm = {
    .name = "LSTM",
    .versions = {1, 7, 14, 22},
    .types = GG_FLOATS,
    .inputs = {GG_RECURRENT_INPUTS, {"initial_c", GG_T | GG_OPTIONAL}, {"P", GG_T | GG_OPTIONAL}},
    .outputs = 3,
    .required_outputs = 3,
    .attributes = {GG_RECURRENT_ATTRIBUTES, {"input_forget", GG_INT}},
    .expand = lstm_expand,
    .fuzz = lstm_fuzz,
};
