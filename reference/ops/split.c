// Split: cuts a tensor along one axis, into parts of given or of equal sizes.
#include "reference/kernels/fuzz_places.h"
#include "reference/kernels/kit.h"

typedef struct {
    int axis;
    const int64_t *sizes;
} split_plan;

static gg_status given_sizes(const gg_call *call, gg_ints sizes, int64_t whole) {
    GG_REQUIRE(!gg_has(call, "num_outputs"), "it takes 'split' or 'num_outputs', but not both");
    GG_REQUIRE(sizes.count == call->output_count,
               "'split' has %" PRId64 " sizes, but the node has %d outputs", sizes.count,
               call->output_count);
    int64_t left = whole;
    for (int64_t k = 0; k < sizes.count; k++) {
        GG_REQUIRE(sizes.at[k] >= 0 && sizes.at[k] <= left,
                   "part %" PRId64 " has size %" PRId64 ", but must have from 0 to the %" PRId64
                   " that are left",
                   k, sizes.at[k], left);
        left -= sizes.at[k];
    }
    GG_REQUIRE(left == 0, "the sizes add up to %" PRId64 ", but the axis has %" PRId64,
               whole - left, whole);
    return GG_OK;
}

// From version 18 the last part may be smaller.
static gg_status equal_sizes(const gg_call *call, int64_t whole, split_plan *plan) {
    int parts = call->output_count;
    if (call->version >= 18) {
        GG_REQUIRE(gg_has(call, "num_outputs"), "it needs 'split' or 'num_outputs'");
        GG_REQUIRE(gg_int(call, "num_outputs") == parts,
                   "num_outputs is %" PRId64 ", but the node has %d outputs",
                   gg_int(call, "num_outputs"), parts);
    }
    int64_t size = (whole + parts - 1) / parts, last = whole - size * (parts - 1);
    GG_REQUIRE(call->version >= 18 ? last >= 0 : last == size,
               "an axis of size %" PRId64 " cannot be split into %d equal parts", whole, parts);
    int64_t *sizes = GG_NEW(call->arena, int64_t, parts);
    for (int k = 0; k < parts; k++)
        sizes[k] = k < parts - 1 ? size : last;
    plan->sizes = sizes;
    return GG_OK;
}

static gg_status split_shape(gg_call *call) {
    split_plan *plan = GG_PLAN(call, split_plan);
    gg_shape shape = call->in[0]->shape;
    GG_TRY(gg_axis(gg_int(call, "axis"), shape.rank, &plan->axis));
    gg_ints sizes = gg_int_list(call, "split");
    plan->sizes = sizes.at;
    GG_TRY(sizes.count ? given_sizes(call, sizes, shape.dim[plan->axis])
                       : equal_sizes(call, shape.dim[plan->axis], plan));
    for (int k = 0; k < call->output_count; k++) {
        shape.dim[plan->axis] = plan->sizes[k];
        gg_set_output(call, k, call->in[0]->type, &shape);
    }
    return GG_OK;
}

static gg_status split_forward(gg_call *call) {
    const split_plan *plan = call->plan;
    int64_t strides[GG_MAX_RANK], offset = 0;
    gg_shape_strides(&call->in[0]->shape, strides);
    for (int k = 0; k < call->output_count; k++) {
        gg_copy_strided(call->in[0], offset, strides, &call->out[k]->shape, call->out[k]);
        offset += plan->sizes[k] * strides[plan->axis];
    }
    return GG_OK;
}

static void split_gradient(gg_builder *b, gg_backward *g) {
    const split_plan *plan = g->call->plan;
    int count = g->call->output_count;
    gg_value **parts = GG_NEW(b->arena, gg_value *, count);
    for (int k = 0; k < count; k++)
        parts[k] = g->dy[k] ? g->dy[k] : gg_filled(b, g->x[0]->type, &g->call->out[k]->shape, 0);
    g->dx[0] = gg_concat(b, (gg_values){parts, count}, plan->axis);
}

// Equal parts must be asked for from version 18 on.
static gg_status split_upgrade(gg_builder *b, gg_expansion *e) {
    const split_plan *plan = e->call->plan;
    int count = e->call->output_count;
    gg_emit_many(b, "Split", GG_IN(e->x[0], gg_int64s(b, plan->sizes, count)),
                 GG_WITH(gg_same(e->call, "axis")), e->y, count);
    return GG_OK;
}

// Equal parts that would leave the last one empty are undefined.
static void split_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 1, 5);
    int64_t whole = shape.dim[gg_fuzz_axis(f, shape.rank)];
    int parts = f->outputs = (int)gg_pick_int(f, "parts", "2|1|3|4|9|40");
    bool divides =
        f->version < 18 ? whole % parts == 0 : howmany(whole, parts) * (parts - 1) < whole;
    gg_fuzz_any_input(f, "input", shape);
    if (divides && !gg_pick_flag(f, "split"))
        gg_fuzz_int(f, "num_outputs", parts);
    else
        gg_fuzz_ints(f, "split", gg_pick_parts(f, whole, parts), parts);
}

const gg_op gg_op_split = {
    .name = "Split",
    .versions = {1, 2, 11, 13, 18},
    .types = GG_ALL_TYPES,
    .inputs = {{"input", GG_T}, {"split", GG_INDEX | GG_SHAPING | GG_OPTIONAL, .since = 13}},
    .outputs = GG_ANY_NUMBER,
    .attributes = {{"axis", GG_INT},
                   {"split", GG_INT_LIST, .until = 13},
                   {"num_outputs", GG_INT, .since = 18, .no_default = true}},
    .shape = split_shape,
    .forward = split_forward,
    .gradient = split_gradient,
    .bound = gg_bound_exact,
    .upgrade = split_upgrade,
    .fuzz = split_fuzz,
};
