// Pad: adds elements at both ends of each axis, or with a negative count removes them. Removal
// comes first: what is reflected, repeated or wrapped round is the part that is kept.
#include "reference/kernels/fuzz_places.h"
#include "reference/kernels/indexing.h"
#include "reference/kernels/kit.h"

typedef enum { CONSTANT, REFLECT, EDGE, WRAP } pad_mode;
static const char *const mode_names[] = {"constant", "reflect", "edge", "wrap"};

typedef struct {
    pad_mode mode;
    int64_t before[GG_MAX_RANK], after[GG_MAX_RANK];
} pad_plan;

static gg_status read_pads(const gg_call *call, pad_plan *plan) {
    int rank = call->in[0]->shape.rank;
    gg_ints pads = gg_int_list(call, call->version == 1 ? "paddings" : "pads");
    gg_ints axes = gg_int_list(call, "axes");
    unsigned listed;
    GG_TRY(gg_axes(axes, rank, &listed));
    int64_t count = axes.given ? axes.count : rank;
    GG_REQUIRE(pads.count == 2 * count,
               "there are %" PRId64 " pads, but there must be two for each of %" PRId64 " axes",
               pads.count, count);
    for (int64_t i = 0; i < pads.count; i++) {
        GG_REQUIRE(fabs((double)pads.at[i]) < 0x1p60, "a pad of %" PRId64 " is too large",
                   pads.at[i]);
        int axis;
        GG_TRY(gg_axis(axes.given ? axes.at[i % count] : i % count, rank, &axis));
        (i < count ? plan->before : plan->after)[axis] = pads.at[i];
    }
    return GG_OK;
}

static int64_t kept_size(const gg_call *call, int axis) {
    const pad_plan *plan = call->plan;
    return call->in[0]->shape.dim[axis] + MIN(plan->before[axis], 0) + MIN(plan->after[axis], 0);
}

static gg_status pad_shape(gg_call *call) {
    pad_plan *plan = GG_PLAN(call, pad_plan);
    for (int mode = 0; mode < GG_COUNT(mode_names); mode++)
        if (gg_is(call, "mode", mode_names[mode]))
            plan->mode = (pad_mode)mode;
    GG_TRY(read_pads(call, plan));
    GG_TRY(gg_require_scalar(call, 2));
    GG_REQUIRE(!gg_has(call, "value") || gg_is_floating(call->in[0]->type),
               "attribute 'value' pads floats, but the data is %s",
               gg_dtype_name(call->in[0]->type));
    gg_shape shape = call->in[0]->shape;
    for (int axis = 0; axis < shape.rank; axis++) {
        shape.dim[axis] += plan->before[axis] + plan->after[axis];
        GG_REQUIRE(shape.dim[axis] >= 0, "the pads remove more than axis %d of %s has", axis,
                   GG_SHAPE_TEXT(&call->in[0]->shape));
        GG_REQUIRE(plan->mode == CONSTANT || !shape.dim[axis] || kept_size(call, axis) > 0,
                   "mode '%s' needs an element to copy, but axis %d of %s keeps none",
                   mode_names[plan->mode], axis, GG_SHAPE_TEXT(&call->in[0]->shape));
    }
    gg_set_output(call, 0, call->in[0]->type, &shape);
    return GG_OK;
}

static int64_t wrapped(int64_t index, int64_t period) {
    return (index % period + period) % period;
}

static int64_t pad_source(const gg_call *call, int axis, int64_t index) {
    const pad_plan *plan = call->plan;
    int64_t first = MAX(-plan->before[axis], 0), size = kept_size(call, axis);
    int64_t i = index - MAX(plan->before[axis], 0);
    if (i >= 0 && i < size)
        return first + i;
    if (plan->mode == CONSTANT)
        return -1;
    if (plan->mode == EDGE || size == 1)
        return i < 0 ? first : first + size - 1;
    if (plan->mode == WRAP)
        return first + wrapped(i, size);
    int64_t period = 2 * (size - 1), phase = wrapped(i, period);
    return first + MIN(phase, period - phase);
}

// Until version 11 the value was a float32 attribute, whatever the data's type.
static double attribute_value(const gg_call *call) {
    return gg_round(call->in[0]->type, gg_float(call, "value"));
}

static gg_status pad_forward(gg_call *call) {
    gg_element fill = call->in[2] ? call->in[2]->elements[0] : (gg_element){.integer = 0};
    if (gg_has(call, "value"))
        fill.real = attribute_value(call);
    gg_copy_by_axis(call, pad_source, fill);
    return GG_OK;
}

// The node's pads along all axes, times a sign.
static gg_value *all_pads(gg_builder *b, const gg_call *call, int64_t sign) {
    const pad_plan *plan = call->plan;
    int64_t rank = call->in[0]->shape.rank, pads[2 * GG_MAX_RANK];
    for (int axis = 0; axis < rank; axis++) {
        pads[axis] = sign * plan->before[axis];
        pads[rank + axis] = sign * plan->after[axis];
    }
    return gg_int64s(b, pads, 2 * rank);
}

// Each copy's cotangent is added to its source, an axis at a time.
static gg_value *fold_copies(gg_builder *b, const gg_backward *g) {
    const pad_plan *plan = g->call->plan;
    gg_value *dx = g->dy[0];
    gg_shape shape = dx->shape;
    for (int axis = 0; axis < shape.rank; axis++) {
        if (!plan->before[axis] && !plan->after[axis])
            continue;
        int64_t count = shape.dim[axis], *sources = GG_NEW(b->arena, int64_t, count);
        for (int64_t i = 0; i < count; i++)
            sources[i] = pad_source(g->call, axis, i);
        shape.dim[axis] = g->x[0]->shape.dim[axis];
        dx = gg_take_slices_gradient(b, dx, &shape, axis, gg_int64s(b, sources, count));
    }
    return dx;
}

static void pad_gradient(gg_builder *b, gg_backward *g) {
    const pad_plan *plan = g->call->plan;
    gg_value *x = g->x[0], *dy = g->dy[0];
    if (g->wants[0] && !(gg_shape_count(&dy->shape) && gg_shape_count(&x->shape)))
        g->dx[0] = gg_zeros_like(b, x);
    else if (g->wants[0])
        g->dx[0] = plan->mode == CONSTANT ? gg_binary(b, "Pad", dy, all_pads(b, g->call, -1))
                                          : fold_copies(b, g);
    if (g->wants[2] && plan->mode == CONSTANT) {
        gg_value *zeros = gg_zeros_like(b, x), *pads = all_pads(b, g->call, 1);
        gg_value *border = gg_emit(b, "Pad", GG_IN(zeros, pads, gg_like(b, x, 1)), GG_PLAIN);
        gg_value *total = gg_sum_to(b, gg_mul(b, dy, border), &GG_SCALAR_SHAPE);
        g->dx[2] = gg_reshape(b, total, &g->x[2]->shape);
    }
}

// The attributes `paddings` and `value` became inputs of other names.
static gg_status pad_upgrade(gg_builder *b, gg_expansion *e) {
    gg_value *value = e->x[2], *pads = all_pads(b, e->call, 1);
    if (gg_has(e->call, "value"))
        value = gg_like(b, e->x[0], attribute_value(e->call));
    e->y[0] = gg_emit(b, "Pad", GG_IN(e->x[0], pads, value), GG_WITH(gg_same(e->call, "mode")));
    return GG_OK;
}

// The specification does not say whether removal comes before reflecting or wrapping.
static int64_t pick_pad(gg_fuzz *f, const char *side, const gg_shape *shape, int axis) {
    bool may_remove =
        gg_fuzz_attribute_is(f, "mode", "constant") || gg_fuzz_attribute_is(f, "mode", "edge");
    int64_t size = shape->dim[axis], spare = MAX(size - 1, 0);
    const int64_t pads[] = {1, 0, 3, spare, 2 * size + 1, -MIN(spare / 2, 1), -(spare / 2)};
    if (axis < shape->rank - 1 && !gg_pick_flag(f, gg_choice_on_axis(f, "pads", axis, shape->rank)))
        return 0;
    return pads[gg_pick_index(
        f, gg_format(f->arena, "%s pad %s", axis == shape->rank - 1 ? "last" : "other", side),
        may_remove ? "1|0|3|one under the size|over twice the size|-1|minus half the size"
                   : "1|0|3|one under the size|over twice the size")];
}

static void pad_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 1, 5);
    // The schema allows axes in int32, but ONNX's own shape inference refuses them.
    int axes[GG_MAX_RANK], count = gg_fuzz_listed_axes(f, shape.rank, GG_INT64, axes);
    int64_t pads[2 * GG_MAX_RANK];
    for (int i = 0; i < 2 * count; i++)
        pads[i] = pick_pad(f, i < count ? "before" : "after", &shape, axes[i % count]);
    gg_fuzz_any_input(f, "data", shape);
    gg_fuzz_ints(f, "pads", pads, 2 * (int64_t)count);
    // float8e8m0 has no 0 to pad with.
    if (f->type == GG_FLOAT8_E8M0 || gg_fuzz_wants(f, "constant_value"))
        gg_fuzz_any_input(f, "constant_value", GG_SCALAR_SHAPE);
}

const gg_op gg_op_pad = {
    .name = "Pad",
    .versions = {1, 2, 11, 13, 18, 19, 21, 23, 24, 25},
    .types = GG_ALL_TYPES,
    .inputs = {{"data", GG_T},
               {"pads", GG_INDEX | GG_SHAPING, .since = 11},
               {"constant_value", GG_T | GG_OPTIONAL, .since = 11},
               {"axes", GG_INDEX | GG_SHAPING | GG_OPTIONAL, .since = 18}},
    .attributes = {{"mode", GG_TEXT, .choices = "constant|reflect|edge", .until = 19},
                   {"mode", GG_TEXT, .choices = "constant|reflect|edge|wrap", .since = 19},
                   {"paddings", GG_INT_LIST, .required = true, .until = 2},
                   {"pads", GG_INT_LIST, .required = true, .since = 2, .until = 11},
                   {"value", GG_FLOAT, .until = 11, .tries = "default|1.5|-1000"}},
    .shape = pad_shape,
    .forward = pad_forward,
    .gradient = pad_gradient,
    .bound = gg_bound_exact,
    .upgrade = pad_upgrade,
    .fuzz = pad_fuzz,
    .fuzz_types = GG_MOVED_TYPES,
};
