// FusedConv: Y = activation(Conv(X, W, B) + Z).
#include "reference/kernels/convolution.h"
#include "reference/kernels/fuzz_windows.h"
#include "reference/kernels/microsoft.h"

enum { X, W, B, Z };

static const struct {
    const char *name;
    int parameters;
} activations[] = {{"Relu", 0},      {"Tanh", 0},        {"Sigmoid", 0},
                   {"LeakyRelu", 1}, {"HardSigmoid", 2}, {"Clip", 2}};

static gg_status activate(gg_builder *b, const gg_call *call, gg_value **y) {
    const char *name = gg_text(call, "activation");
    gg_attribute given = gg_same(call, "activation_params");
    int i = 0;
    while (i < GG_COUNT(activations) && !gg_equal(activations[i].name, name))
        i++;
    if (i == GG_COUNT(activations))
        return GG_FAIL(GG_UNSUPPORTED, "the reference does not implement the activation '%s'",
                       name);
    int count = activations[i].parameters;
    GG_REQUIRE(given.count == count, "%s takes %d activation_params", name, count);
    float first = count > 0 ? given.floats[0] : 0, second = count > 1 ? given.floats[1] : 0;
    if (gg_equal(name, "Clip")) {
        gg_value *low = gg_like(b, *y, first), *high = gg_like(b, *y, second);
        *y = gg_emit(b, name, GG_IN(*y, low, high), GG_PLAIN);
    } else {
        gg_attribute both[] = {GG_A_FLOAT("alpha", first), GG_A_FLOAT("beta", second)};
        *y = gg_emit(b, name, GG_IN(*y), (gg_attributes){both, count});
    }
    return GG_OK;
}

static gg_status expand(gg_builder *b, gg_expansion *e) {
    const gg_call *call = e->call;
    gg_value *y = gg_emit(b, "Conv", GG_IN(e->x[X], e->x[W], e->x[B]),
                          GG_WITH(gg_same(call, "auto_pad"), gg_same(call, "dilations"),
                                  gg_same(call, "group"), gg_same(call, "kernel_shape"),
                                  gg_same(call, "pads"), gg_same(call, "strides")));
    GG_TRY(b->status);
    GG_TRY(gg_require_shape(call, Z, &y->shape));
    e->y[0] = gg_add(b, y, e->x[Z]);
    return gg_has(call, "activation") ? activate(b, call, &e->y[0]) : GG_OK;
}

static void fuzz(gg_fuzz *f) {
    static const double parameters[] = {0.25, 0.625};
    gg_fuzz_convolution c = gg_fuzz_convolve(f, GG_WINDOW_SUMS, "2|1|3");
    if (gg_fuzz_wants(f, "Z"))
        gg_fuzz_input(f, "Z", c.y, &gg_moderate_values);
    gg_strings names = {0};
    for (int i = 0; i < GG_COUNT(activations); i++)
        gg_strings_add(f->arena, &names, activations[i].name);
    int i = gg_pick_index(f, "activation", gg_strings_join(f->arena, &names, "|"));
    gg_fuzz_set(f, GG_A_TEXT("activation", activations[i].name));
    if (activations[i].parameters)
        gg_fuzz_floats(f, "activation_params", parameters, activations[i].parameters);
}

const gg_op gg_op_microsoft_fused_conv = {
    GG_MICROSOFT("FusedConv"),
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T}, {"W", GG_T}, {"B", GG_T | GG_OPTIONAL}, {"Z", GG_T | GG_OPTIONAL}},
    .attributes = {GG_CONVOLUTION_ATTRIBUTES,
                   {"activation", GG_TEXT},
                   {"activation_params", GG_FLOAT_LIST}},
    .expand = expand,
    .fuzz = fuzz,
    .fuzz_types = GG_FLOATS & ~GG_TYPE_BIT(GG_BFLOAT16),
};
