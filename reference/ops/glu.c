// SwiGLU and GeGLU: Swish or Gelu of the gate A, times B of the same shape.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"

static gg_status gate(gg_builder *b, gg_expansion *e, const char *activation,
                      const char *attribute) {
    GG_TRY(gg_require_shape(e->call, 1, &e->x[0]->shape));
    gg_value *opened = gg_emit(b, activation, GG_IN(e->x[0]), GG_WITH(gg_same(e->call, attribute)));
    e->y[0] = gg_mul(b, opened, e->x[1]);
    return GG_OK;
}

static gg_status swi_glu_expand(gg_builder *b, gg_expansion *e) {
    return gate(b, e, "Swish", "alpha");
}

// As for Gelu, the tanh form is not drawn in float64.
static void glu_fuzz(gg_fuzz *f) {
    gg_fuzz_alike(f, gg_pick_shape(f, 0, 5));
    if (f->type == GG_FLOAT64)
        gg_fuzz_omit(f, "approximate");
}

const gg_op gg_op_swi_glu = {
    .name = "SwiGLU",
    .versions = {28},
    .types = GG_FLOATS,
    .inputs = {{"A", GG_T}, {"B", GG_T}},
    .attributes = {{"alpha", GG_FLOAT, 1}},
    .expand = swi_glu_expand,
    .fuzz = glu_fuzz,
};

static gg_status ge_glu_expand(gg_builder *b, gg_expansion *e) {
    return gate(b, e, "Gelu", "approximate");
}

const gg_op gg_op_ge_glu = {
    .name = "GeGLU",
    .versions = {29},
    .types = GG_FLOATS,
    .inputs = {{"A", GG_T}, {"B", GG_T}},
    .attributes = {{"approximate", GG_TEXT, .choices = "none|tanh"}},
    .expand = ge_glu_expand,
    .fuzz = glu_fuzz,
};
