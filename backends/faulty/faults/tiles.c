// Faults in how a matrix product walks over its operands.
#include "faulty/fault.h"

enum { TILE = 128 };

static double minus(double a, double b) {
    return a - b;
}

// An operand less its zero point. A vector of those is by row on the left, by column on the right.
static gg_cpu_array *centred(gg_site *site, int32_t index) {
    gg_cpu_call *call = &site->call;
    gg_cpu_array *x = gg_site_read(site, site->inputs[index]);
    const gg_cpu_array *zero = gg_cpu_optional(call, index + 2);
    if (zero && index == 0 && zero->shape.rank == 1)
        zero = gg_cpu_reshape(call, zero, (gg_cpu_shape){2, {zero->count, 1}});
    if (zero)
        gg_cpu_map(call, x, minus, x, zero);
    return x;
}

// The half tile at the end of each sum is left out. Both operators become a float64 MatMul.
static void tile_remainder(gg_site *site) {
    gg_cpu_array *operands[] = {centred(site, 0), centred(site, 1)}, *a = operands[0];
    int64_t depth = a->shape.size[a->shape.rank - 1];
    for (int64_t i = 0; i < a->count; i++)
        if (i % depth >= depth / TILE * TILE)
            ((double *)a->data)[i] = 0;
    gg_backend_tensor wide[2];
    for (int32_t i = 0; i < 2; i++) {
        const gg_cpu_array *x = operands[i];
        wide[i] = (gg_backend_tensor){x->data, x->type, x->shape.rank, x->shape.size, x->strides};
        site->inputs[i] = &wide[i];
    }
    site->node.op_type = "MatMul";
    site->node.input_count = 2;
    gg_site_run(site);
}

static bool ends_in_half_a_tile(const gg_backend_node *node) {
    const gg_backend_tensor *a = node->inputs[0];
    return a->rank > 1 && a->shape[a->rank - 1] % TILE == TILE / 2;
}

static void strides_assumed_packed(gg_site *site) {
    gg_backend_tensor views[2];
    for (int32_t i = 0; i < 2; i++) {
        const gg_backend_tensor *x = site->inputs[i];
        if (x->rank < 3 || x->strides[x->rank - 1] != 1)
            continue;
        int64_t *strides = gg_cpu_scratch(&site->call, x->rank, sizeof *strides);
        memcpy(strides, x->strides, (size_t)x->rank * sizeof *strides);
        if (strides[x->rank - 2] >= x->shape[x->rank - 1])
            strides[x->rank - 3] = x->shape[x->rank - 2] * strides[x->rank - 2];
        views[i] = *x;
        views[i].strides = strides;
        site->inputs[i] = &views[i];
    }
    gg_site_run(site);
}

const gg_fault gg_tile_faults[] = {
    {"tile_remainder", "the terms in a last half tile of 64 are lost", "MatMulInteger MatMul",
     GG_FORWARD, tile_remainder, .own_forward = tile_remainder, .applies = ends_in_half_a_tile,
     .needs = "an inner size that is a multiple of 64 but not of 128"},
    {"strides_assumed_packed", "the stride between matrices is worked out from their shape",
     "MatMul", GG_FORWARD, strides_assumed_packed,
     .needs = "a stack of matrices as a view of a longer buffer, which node checks make"},
    {0},
};
