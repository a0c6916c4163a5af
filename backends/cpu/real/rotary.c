// RotaryEmbedding: pairs of elements (a, b) of each head turn into (a cos - b sin, a sin + b cos).
#include "cpu/real/real.h"

enum { COSINES = 1, SINES = 2, POSITIONS = 3, LAST_AXIS = 3 };

// A cache as [batch, 1, position, pair].
static const gg_cpu_array *angles(gg_cpu_call *call, int32_t input) {
    const gg_cpu_array *cache = gg_cpu_input(call, input),
                       *ids = gg_cpu_integers(call, NULL, POSITIONS);
    gg_cpu_require(call,
                   ids ? cache->shape.rank == 2 && ids->shape.rank == 2 : cache->shape.rank == 3,
                   "a cache has rank 2 with position_ids, and 3 without");
    const int64_t *outer = (ids ? ids : cache)->shape.size,
                  pairs = cache->shape.size[cache->shape.rank - 1];
    gg_cpu_shape shape = {4, {outer[0], 1, outer[1], pairs}};
    if (!ids)
        return gg_cpu_reshape(call, cache, shape);
    const gg_cpu_array *rows = gg_cpu_new(call, call->type, shape);
    for (int64_t i = 0; i < ids->count; i++) {
        int64_t id = ((int64_t *)ids->data)[i];
        const gg_cpu_array *row =
            gg_cpu_narrow(call, cache, 0, id < 0 ? id + cache->shape.size[0] : id, 1);
        memcpy((number *)rows->data + i * pairs, row->data, (size_t)pairs * sizeof(number));
    }
    return rows;
}

// The first or the second element of every pair.
static const gg_cpu_array *members(gg_cpu_call *call, const gg_cpu_array *x, int which) {
    int64_t size = x->shape.size[LAST_AXIS],
            turned = gg_backend_int(call->node, "rotary_embedding_dim", 0);
    gg_cpu_require(call, turned >= 0 && turned <= size,
                   "%" PRId64 " of %" PRId64 " elements cannot be rotated", turned, size);
    int64_t pairs = (turned ? turned : size) / 2;
    bool interleaved = gg_backend_int(call->node, "interleaved", 0);
    gg_cpu_array *view =
        gg_cpu_narrow(call, x, LAST_AXIS, interleaved && pairs ? which : which * pairs, pairs);
    view->strides[LAST_AXIS] *= 1 + interleaved;
    return view;
}

// p c + q s
static void mix(gg_cpu_call *call, const gg_cpu_array *y, const gg_cpu_array *p,
                const gg_cpu_array *c, const gg_cpu_array *q, const gg_cpu_array *s) {
    gg_cpu_map(call, y, gg_cpu_plus, gg_cpu_combine(call, gg_cpu_times, p, c),
               gg_cpu_combine(call, gg_cpu_times, q, s));
}

static void rotate(gg_cpu_call *call, const gg_cpu_array *y, const gg_cpu_array *x, bool back) {
    x = gg_cpu_by_heads(call, x, "num_heads");
    y = gg_cpu_by_heads(call, y, "num_heads");
    const gg_cpu_array *cosines = angles(call, COSINES), *sines = angles(call, SINES);
    const gg_cpu_array *negated =
        gg_cpu_combine(call, gg_cpu_times, sines, gg_cpu_scalar(call, -1));
    const gg_cpu_array *a = members(call, x, 0), *b = members(call, x, 1);
    gg_cpu_copy(call, y, x);
    mix(call, members(call, y, 0), a, cosines, b, back ? sines : negated);
    mix(call, members(call, y, 1), b, cosines, a, back ? negated : sines);
}

static void rotary_forward(gg_cpu_call *call) {
    const gg_cpu_array *x = gg_cpu_input(call, 0);
    rotate(call, gg_cpu_result(call, 0, x->shape), x, false);
}

static void rotary_backward(gg_cpu_call *call) {
    const gg_cpu_array *dx = gg_cpu_gradient(call, 0);
    if (dx)
        rotate(call, dx, gg_cpu_cotangent(call, 0), true);
}

static bool has_fixed_caches(const gg_backend_node *node) {
    return !gg_cpu_wants_gradient(node, COSINES) && !gg_cpu_wants_gradient(node, SINES);
}

const gg_cpu_op GG_TYPED(gg_cpu_rotary_ops)[] = {
    {"RotaryEmbedding", 23, rotary_forward, rotary_backward,
     .attributes = "interleaved num_heads rotary_embedding_dim",
     .differentiates = has_fixed_caches},
    {0},
};
