// OneHot: a new axis of `depth` elements, which are values[1] at the index and values[0] elsewhere.
// An index that is out of range selects nothing; before version 11, so does a negative one.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"

typedef struct {
    int axis;
    int64_t depth;
} one_hot_plan;

// Floats are truncated. What is too large for any axis, or is NaN, becomes INT64_MAX.
static int64_t whole_number(const gg_tensor *tensor, int64_t position) {
    double x = gg_tensor_at(tensor, position);
    if (!(fabs(x) < 0x1p62))
        return INT64_MAX;
    return gg_is_floating(tensor->type) ? (int64_t)x : tensor->integer[position];
}

static gg_status one_hot_shape(gg_call *call) {
    one_hot_plan *plan = GG_PLAN(call, one_hot_plan);
    const gg_tensor *indices = call->in[0], *depth = call->in[1], *values = call->in[2];
    GG_TRY(gg_require_scalar(call, 1));
    GG_REQUIRE(gg_shape_equal(&values->shape, &GG_SHAPE(2)),
               "values has shape %s, but must be [2]: off and on", GG_SHAPE_TEXT(&values->shape));
    plan->depth = whole_number(depth, 0);
    GG_REQUIRE(plan->depth >= 0 && plan->depth < INT64_MAX, "depth is %g, which is not a size",
               gg_tensor_at(depth, 0));
    gg_shape shape = indices->shape;
    GG_TRY(gg_shape_append(&shape, 0));
    GG_TRY(gg_axis(gg_int(call, "axis"), shape.rank, &plan->axis));
    for (int axis = plan->axis; axis < shape.rank; axis++)
        shape.dim[axis] = axis == plan->axis ? plan->depth : indices->shape.dim[axis - 1];
    gg_set_output(call, 0, values->type, &shape);
    return GG_OK;
}

static gg_status one_hot_forward(gg_call *call) {
    const one_hot_plan *plan = call->plan;
    const gg_element *values = call->in[2]->elements;
    gg_lanes lanes = gg_lanes_over(&call->out[0]->shape, plan->axis, plan->axis + 1);
    for (int64_t lane = 0; lane < lanes.count; lane++) {
        gg_element *y = call->out[0]->elements + gg_lane_start(lanes, lane);
        int64_t index = whole_number(call->in[0], lane);
        index += index < 0 && call->version >= 11 ? plan->depth : 0;
        for (int64_t i = 0; i < lanes.length; i++)
            y[i * lanes.step] = values[i == index];
    }
    return GG_OK;
}

static double one_hot_kink_distance(const gg_call *call) {
    const gg_tensor *indices = call->in[0];
    if (!gg_is_floating(indices->type))
        return INFINITY;
    double nearest = DBL_MAX;
    for (int64_t i = 0; i < indices->count; i++) {
        double size = fabs(indices->real[i]);
        nearest = gg_nearer_kink(nearest, size - fmax(round(size), 1));
    }
    return nearest;
}

// The same node in its current form, with other values.
static gg_value *emit_one_hot(gg_builder *b, const gg_call *call, gg_value *indices,
                              gg_value *values) {
    const one_hot_plan *plan = call->plan;
    gg_value *depth = GG_INT64S(b, plan->depth);
    indices = gg_cast(b, indices, GG_INT64);
    if (call->version < 11) {
        gg_value *beyond = gg_reshape(b, depth, &GG_SCALAR_SHAPE);
        indices = gg_where(b, gg_test(b, indices, "Less", 0), beyond, indices);
    }
    return gg_emit(b, "OneHot", GG_IN(indices, depth, values), GG_WITH(gg_same(call, "axis")));
}

// Each value gets the sum of dy over the places that it fills.
static void one_hot_gradient(gg_builder *b, gg_backward *g) {
    gg_value *sums[2];
    for (int on = 0; on < 2; on++) {
        gg_value *selector = gg_cast(b, GG_INT64S(b, !on, on), g->x[2]->type);
        gg_value *terms = gg_mul(b, g->dy[0], emit_one_hot(b, g->call, g->x[0], selector));
        sums[on] = gg_sum_to(b, terms, &GG_SHAPE(1));
    }
    g->dx[2] = gg_concat(b, (gg_values){sums, 2}, 0);
}

static gg_status one_hot_upgrade(gg_builder *b, gg_expansion *e) {
    e->y[0] = emit_one_hot(b, e->call, e->x[0], e->x[2]);
    return GG_OK;
}

static void one_hot_fuzz(gg_fuzz *f) {
    enum { IN_RANGE, NEGATIVE, BEYOND };
    const unsigned numbers = GG_NUMBERS & ~GG_TYPE_BIT(GG_BFLOAT16);
    gg_shape shape = gg_pick_shape(f, 1, 4);
    int64_t depth = gg_pick_count(f, "depth");
    gg_dtype type = gg_pick_type(f, "type of indices",
                                 depth > 60 ? GG_INDEX_TYPES | GG_TYPE_BIT(GG_FLOAT32) : numbers);
    int form = gg_pick_index(f, "data of indices", "in range|negative too|out of range too");
    bool may_be_negative = f->version >= 11 && !(GG_TYPE_BIT(type) & GG_UNSIGNED);
    int64_t reach = form == BEYOND ? 2 * depth : depth;
    gg_fuzz_typed(f, "indices", type, shape, NULL)->fill =
        gg_format(f->arena, "{integers: [%" PRId64 ", %" PRId64 "]}",
                  form != IN_RANGE && may_be_negative ? -reach : 0, reach - 1);
    gg_dtype depth_type =
        gg_pick_type(f, "type of depth", GG_INDEX_TYPES | GG_TYPE_BIT(GG_FLOAT32));
    gg_shape one = gg_pick_flag(f, "depth in a list") ? GG_SHAPE(1) : GG_SCALAR_SHAPE;
    gg_fuzz_hold_ints(f, gg_fuzz_typed(f, "depth", depth_type, one, NULL), &depth);
    gg_fuzz_any_input(f, "values", GG_SHAPE(2));
    gg_fuzz_axis(f, shape.rank + 1);
}

const gg_op gg_op_one_hot = {
    .name = "OneHot",
    .versions = {9, 11, 28},
    .types = GG_ALL_TYPES,
    .inputs = {{"indices", GG_ANY | GG_NO_GRADIENT},
               {"depth", GG_ANY | GG_SHAPING | GG_NO_GRADIENT},
               {"values", GG_T}},
    .attributes = {{"axis", GG_INT, -1}},
    .shape = one_hot_shape,
    .forward = one_hot_forward,
    .gradient = one_hot_gradient,
    .bound = gg_bound_exact,
    .kink_distance = one_hot_kink_distance,
    .upgrade = one_hot_upgrade,
    .fuzz = one_hot_fuzz,
};
