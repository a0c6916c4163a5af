// TopK: the k largest or smallest elements along an axis, in order, and their indices. Of equal
// elements the first comes first. The specification does not rank a NaN; here it is the largest.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/reduce.h"

#include <stdlib.h>

typedef struct {
    gg_axis_plan along;
    gg_lanes top; // of the outputs
} top_plan;

static gg_status top_shape(gg_call *call) {
    top_plan *plan = GG_PLAN(call, top_plan);
    gg_shape shape = call->in[0]->shape;
    GG_TRY(gg_plan_axis(&shape, gg_int(call, "axis"), false, &plan->along));
    gg_ints k = gg_int_list(call, call->version < 10 ? "k" : "K");
    GG_REQUIRE(k.count == 1, "K has %" PRId64 " elements, but must have one", k.count);
    GG_REQUIRE(k.at[0] >= 0 && k.at[0] <= plan->along.lanes.length,
               "k is %" PRId64 ", but the axis has %" PRId64 " elements", k.at[0],
               plan->along.lanes.length);
    shape.dim[plan->along.axis] = k.at[0];
    plan->top = gg_lanes_over(&shape, plan->along.axis, plan->along.axis + 1);
    gg_set_output(call, 0, call->in[0]->type, &shape);
    gg_set_output(call, 1, GG_INT64, &shape);
    return GG_OK;
}

typedef struct {
    uint64_t key; // the smallest comes first
    int64_t position;
} entry;

// Bits that rise with the element.
static uint64_t rising_key(gg_dtype type, gg_element x) {
    const uint64_t sign = UINT64_C(1) << 63, bits = (uint64_t)x.integer;
    if (!gg_is_floating(type))
        return type == GG_UINT64 ? bits : bits ^ sign;
    return isnan(x.real) ? UINT64_MAX : x.real < 0 ? ~bits : bits | sign;
}

static int compare_entries(const void *first, const void *second) {
    const entry *a = first, *b = second;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

// Ranks one lane into *room, which is allocated at the first use.
static const entry *rank_lane(const gg_call *call, int64_t lane, entry **room) {
    gg_lanes lanes = ((const top_plan *)call->plan)->along.lanes;
    const gg_tensor *x = call->in[0];
    bool largest = call->version < 11 || gg_int(call, "largest");
    entry *ranked = *room = *room ? *room : GG_NEW(call->arena, entry, lanes.length);
    for (int64_t i = 0; i < lanes.length; i++) {
        int64_t at = gg_lane_start(lanes, lane) + i * lanes.step;
        uint64_t key = rising_key(x->type, x->elements[at]);
        ranked[i] = (entry){largest ? ~key : key, at};
    }
    qsort(ranked, (size_t)lanes.length, sizeof *ranked, compare_entries);
    return ranked;
}

// The lanes of the outputs; none if they are empty.
static gg_lanes top_of(const gg_call *call) {
    return call->out[0]->count ? ((const top_plan *)call->plan)->top : (gg_lanes){0};
}

static int64_t length_of(const gg_call *call) {
    return ((const top_plan *)call->plan)->along.lanes.length;
}

static gg_status top_forward(gg_call *call) {
    gg_lanes top = top_of(call);
    entry *room = NULL;
    for (int64_t lane = 0; lane < top.count; lane++) {
        const entry *ranked = rank_lane(call, lane, &room);
        for (int64_t i = 0; i < top.length; i++) {
            int64_t to = gg_lane_start(top, lane) + i * top.step;
            call->out[0]->elements[to] = call->in[0]->elements[ranked[i].position];
            call->out[1]->integer[to] = ranked[i].position / top.step % length_of(call);
        }
    }
    return GG_OK;
}

// Exact, but open in a lane with a NaN.
static gg_status top_bound(const gg_call *call, gg_tensor **scale) {
    gg_lanes lanes = ((const top_plan *)call->plan)->along.lanes, top = top_of(call);
    for (int64_t lane = 0; gg_is_floating(call->in[0]->type) && lane < top.count; lane++) {
        bool open = false;
        for (int64_t i = 0; i < lanes.length; i++)
            open |= isnan(call->in[0]->real[gg_lane_start(lanes, lane) + i * lanes.step]) != 0;
        for (int64_t i = 0; open && i < top.length; i++)
            for (int k = 0; k < 2; k++)
                scale[k]->real[gg_lane_start(top, lane) + i * top.step] = INFINITY;
    }
    return GG_OK;
}

static bool is_unsorted(const gg_call *call) {
    return call->version >= 11 && !gg_int(call, "sorted");
}

// By the indices if there are any, and else by the values.
static void top_reorder(gg_call *call, gg_tensor *const *actual) {
    int key = call->output_count > 1 && actual[1];
    gg_lanes top = top_of(call);
    for (int64_t lane = 0; is_unsorted(call) && actual[key] && lane < top.count; lane++) {
        int64_t start = gg_lane_start(top, lane), end = start + top.length * top.step;
        for (int64_t i = start; i < end; i += top.step) {
            int64_t j = i;
            while (j < end && call->out[key]->integer[j] != actual[key]->integer[i])
                j += top.step;
            for (int k = 0; j < end && k < 2; k++) {
                gg_element displaced = call->out[k]->elements[i];
                call->out[k]->elements[i] = call->out[k]->elements[j];
                call->out[k]->elements[j] = displaced;
            }
        }
    }
}

// The gaps between neighbours in rank, down to the first element that is left out. An open
// order is a branch too, so that the reference follows the backend's.
static double top_kink_distance(const gg_call *call) {
    if (!gg_is_floating(call->in[0]->type))
        return is_unsorted(call) ? DBL_MAX : INFINITY;
    const double *x = call->in[0]->real;
    double nearest = DBL_MAX;
    gg_lanes top = top_of(call);
    entry *room = NULL;
    for (int64_t lane = 0; lane < top.count; lane++) {
        const entry *ranked = rank_lane(call, lane, &room);
        for (int64_t i = 1; i < length_of(call); i++)
            nearest = gg_nearer_kink(nearest, x[ranked[i].position] -
                                                  x[ranked[MIN(i, top.length) - 1].position]);
    }
    return nearest;
}

static void top_gradient(gg_builder *b, gg_backward *g) {
    const top_plan *plan = g->call->plan;
    gg_attribute axis = GG_AN_INT("axis", plan->along.axis);
    gg_value *outputs[] = {NULL, g->y[1]};
    if (!outputs[1])
        gg_emit_many(b, "TopK", GG_IN(g->x[0], GG_INT64S(b, plan->top.length)),
                     GG_WITH(axis, gg_same(g->call, "largest"), gg_same(g->call, "sorted")),
                     outputs, 2);
    g->dx[0] = gg_emit(b, "ScatterElements", GG_IN(gg_zeros_like(b, g->x[0]), outputs[1], g->dy[0]),
                       GG_WITH(axis));
}

// Each output's cotangent may go to any element that equals it.
static void top_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    gg_lanes top = top_of(call);
    entry *room = NULL;
    gg_place *tied = GG_NEW(call->arena, gg_place, top.count ? length_of(call) : 0);
    for (int64_t lane = 0; dy[0] && lane < top.count; lane++) {
        const entry *ranked = rank_lane(call, lane, &room);
        bool has_nan = false;
        for (int64_t i = 0; i < length_of(call); i++)
            has_nan |= isnan(call->in[0]->real[ranked[i].position]);
        for (int64_t i = 0; has_nan && i < length_of(call); i++)
            gg_nan_kink(kinks, (gg_place){0, ranked[i].position});
        for (int64_t i = 0, first = 0; i < top.length; i++) {
            first = ranked[i].key == ranked[first].key ? first : i;
            int64_t count = 0;
            tied[count++] = (gg_place){0, ranked[i].position};
            for (int64_t j = first; j < length_of(call) && ranked[j].key == ranked[i].key; j++)
                if (j != i)
                    tied[count++] = (gg_place){0, ranked[j].position};
            gg_tie(kinks, tied, count, dy[0]->real[gg_lane_start(top, lane) + i * top.step],
                   GG_TO_THE_FIRST);
        }
    }
}

// The attribute k became the input K.
static gg_status top_upgrade(gg_builder *b, gg_expansion *e) {
    gg_value *k = e->x[1] ? e->x[1] : GG_INT64S(b, gg_int(e->call, "k"));
    gg_emit_many(
        b, "TopK", GG_IN(e->x[0], k),
        GG_WITH(gg_same(e->call, "axis"), gg_same(e->call, "largest"), gg_same(e->call, "sorted")),
        e->y, 2);
    return GG_OK;
}

// The specification asks for a positive k. Ties and an open order cost k for each element.
static void top_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 1, 4);
    int64_t length = shape.dim[gg_fuzz_axis(f, shape.rank)];
    int64_t k = gg_pick_flag(f, "a whole sort") ? length : gg_pick_count(f, "k");
    k = MAX(MIN(k, length), 1);
    gg_fuzz_input(f, "X", shape, &gg_ranked_values);
    gg_fuzz_int(f, "k", k);
    gg_fuzz_ints(f, "K", &k, 1);
    gg_fuzz_spend(f, (double)gg_shape_count(&shape) * (double)(64 + k));
}

const gg_op gg_op_top_k = {
    .name = "TopK",
    .versions = {1, 10, 11, 24},
    .types = GG_NUMBERS,
    .inputs = {{"X", GG_T}, {"K", GG_INDEX | GG_SHAPING, .since = 10}},
    .outputs = 2,
    .required_outputs = 2,
    .attributes = {{"axis", GG_INT, -1},
                   {"k", GG_INT, .required = true, .until = 10},
                   {"largest", GG_INT, 1, .since = 11},
                   {"sorted", GG_INT, 1, .since = 11}},
    .shape = top_shape,
    .forward = top_forward,
    .gradient = top_gradient,
    .bound = top_bound,
    .kink_distance = top_kink_distance,
    .subgradients = top_subgradients,
    .reorder = top_reorder,
    .upgrade = top_upgrade,
    .fuzz = top_fuzz,
};
