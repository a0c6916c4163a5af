// FastGelu: the tanh form of Gelu, of X + bias.
#include "reference/kernels/microsoft.h"

static gg_status expand(gg_builder *b, gg_expansion *e) {
    GG_TRY(gg_require_row(e->call, 1, e->x[0]));
    gg_value *x = gg_add(b, e->x[0], e->x[1]);
    e->y[0] = gg_emit(b, "Gelu", GG_IN(x), GG_WITH(GG_A_TEXT("approximate", "tanh")));
    return GG_OK;
}

const gg_op gg_op_microsoft_fast_gelu = {
    GG_MICROSOFT("FastGelu"),
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T}, {"bias", GG_T | GG_OPTIONAL}},
    .expand = expand,
    .fuzz = gg_biased_fuzz,
};
