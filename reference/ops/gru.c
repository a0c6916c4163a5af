// GRU, with a = X W^T + Wb for each gate:
//   z = f(a_z + H Rz^T + Rbz),  r = f(a_r + H Rr^T + Rbr)
//   h = g(a_h + (r H) Rh^T + Rbh),  or g(a_h + r (H Rh^T + Rbh)) if linear_before_reset
//   H = (1 - z) h + z H
#include "reference/kernels/kit.h"
#include "reference/kernels/recurrence.h"

enum { UPDATE, RESET, HIDDEN };
enum { F, G };

static void gru_step(gg_builder *b, const gg_cell *cell, gg_value *const *x, gg_value **state) {
    gg_value *h = state[0];
    gg_value *z = gg_cell_gate(b, cell, F, gg_add(b, x[UPDATE], gg_cell_recur(b, cell, UPDATE, h)));
    gg_value *r = gg_cell_gate(b, cell, F, gg_add(b, x[RESET], gg_cell_recur(b, cell, RESET, h)));
    gg_value *recalled = gg_int(cell->call, "linear_before_reset")
                             ? gg_mul(b, r, gg_cell_recur(b, cell, HIDDEN, h))
                             : gg_cell_recur(b, cell, HIDDEN, gg_mul(b, r, h));
    gg_value *candidate = gg_cell_gate(b, cell, G, gg_add(b, x[HIDDEN], recalled));
    gg_value *fresh = gg_mul(b, gg_one_minus(b, z), candidate);
    state[0] = gg_add(b, fresh, gg_mul(b, z, h));
}

static const gg_recurrence gru = {3, 1, {"Sigmoid", "Tanh"}, gru_step};

static gg_status gru_expand(gg_builder *b, gg_expansion *e) {
    return gg_recurrence_expand(b, e, &gru);
}

static void gru_fuzz(gg_fuzz *f) {
    gg_recurrence_fuzz(f, &gru);
}

const gg_op gg_op_gru = {
    .name = "GRU",
    .versions = {1, 3, 7, 14, 22},
    .types = GG_FLOATS,
    .inputs = {GG_RECURRENT_INPUTS},
    .outputs = 2,
    .required_outputs = 2,
    .attributes = {GG_RECURRENT_ATTRIBUTES, {"linear_before_reset", GG_INT, .since = 3}},
    .expand = gru_expand,
    .fuzz = gru_fuzz,
};
