// Max and Min of any number of inputs, with broadcasting. A NaN beats every number.
#include "reference/kernels/pointwise.h"

static gg_status extreme(gg_call *call, unsigned better) {
    gg_dtype type = call->out[0]->type;
    bool floating = gg_is_floating(type);
    for (int k = 0; k < call->input_count; k++)
        for (gg_walk w = gg_walk_input(call, k); gg_walk_next(&w);)
            for (int64_t i = 0; i < w.length; i++) {
                gg_element x = call->in[k]->elements[w.offset[0] + i * w.step[0]];
                gg_element *y = &call->out[0]->elements[w.position + i];
                if (k == 0 || gg_order(type, x, *y) == better || (floating && isnan(x.real)))
                    *y = x;
            }
    return GG_OK;
}

// The inputs that are not `worse` than the result share its cotangent equally. Where it is NaN,
// each gets the whole.
static void extreme_gradient(gg_builder *b, gg_backward *g, const char *worse) {
    int count = g->call->input_count;
    gg_value *dy = g->dy[0], *zero = gg_like(b, dy, 0), *one = gg_like(b, dy, 1), *winners = NULL;
    gg_value **loses = GG_NEW(b->arena, gg_value *, count);
    for (int k = 0; k < count; k++) {
        loses[k] = gg_binary(b, worse, g->x[k], g->y[0]);
        winners = gg_add(b, winners, gg_where(b, loses[k], zero, one));
    }
    gg_value *share = gg_div(b, dy, gg_where(b, gg_unary(b, "IsNaN", g->y[0]), one, winners));
    for (int k = 0; k < count; k++)
        if (g->wants[k])
            gg_unbroadcast(b, g, k, gg_where(b, loses[k], zero, share));
}

static void extreme_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    gg_place *places = GG_NEW(call->arena, gg_place, call->input_count);
    for (int64_t i = 0; i < call->out[0]->count; i++) {
        int count = 0;
        for (int k = 0; k < call->input_count; k++) {
            int64_t position = gg_operand_position(call, k, i);
            if (call->in[k]->real[position] == call->out[0]->real[i])
                places[count++] = (gg_place){k, position};
            else if (isnan(call->out[0]->real[i]))
                gg_nan_kink(kinks, (gg_place){k, position});
        }
        gg_tie(kinks, places, count, dy[0]->real[i], GG_EQUALLY);
    }
}

// The gradient compares each input with the result, in the result's shape.
static void extreme_fuzz(gg_fuzz *f) {
    gg_fuzz_default(f);
    for (int k = 0; k < f->inputs.count; k++)
        gg_fuzz_spend(f, 64 * (double)f->inputs.count *
                             (double)gg_shape_count(&f->inputs.items[k]->shape));
}

#define EXTREME                                                                                    \
    .versions = {1, 6, 8, 12, 13}, .types = GG_NUMBERS,                                            \
    .inputs = {{"data_0", GG_T | GG_VARIADIC, .fills = &gg_compared_values}},                      \
    .flags = GG_OP_ELEMENTWISE, .shape = gg_shape_broadcast_inputs, .bound = gg_bound_exact,       \
    .subgradients = extreme_subgradients, .fuzz = extreme_fuzz

static gg_status max_forward(gg_call *call) {
    return extreme(call, GG_GREATER);
}

static void max_gradient(gg_builder *b, gg_backward *g) {
    extreme_gradient(b, g, "Less");
}

const gg_op gg_op_max = {.name = "Max", .forward = max_forward, .gradient = max_gradient, EXTREME};

static gg_status min_forward(gg_call *call) {
    return extreme(call, GG_LESS);
}

static void min_gradient(gg_builder *b, gg_backward *g) {
    extreme_gradient(b, g, "Greater");
}

const gg_op gg_op_min = {.name = "Min", .forward = min_forward, .gradient = min_gradient, EXTREME};
