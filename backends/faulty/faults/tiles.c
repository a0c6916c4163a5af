// Faults in how a kernel walks over the tiles and blocks of its operands.
#include "faulty/fault.h"

enum { TILE = 128, LONGEST_GRID_AXIS = 65535 };
enum { UINT4 = 21, INT4 = 22 }; // as ONNX numbers its types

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

static void fail_to_launch(gg_site *site) {
    gg_cpu_require(&site->call, false, "the matrix-vector kernel could not be launched");
}

static bool is_long_batch_of_vectors(const gg_backend_node *node) {
    const gg_backend_tensor *a = node->inputs[0], *b = node->inputs[1];
    int64_t rows = a->rank > 1 ? a->shape[a->rank - 2] : 1;
    return (b->rank == 1 || b->shape[b->rank - 1] == 1) &&
           gg_backend_count(node->outputs[0]) > LONGEST_GRID_AXIS * rows;
}

static int nibble_at(const gg_backend_tensor *x, int64_t index) {
    int bits = ((const uint8_t *)x->data)[index] & 15;
    return x->type == INT4 && bits > 7 ? bits - 16 : bits;
}

// Each row of zero points is packed into whole bytes, but is looked for as if none had a spare
// half.
static void zero_point_row_padding(gg_site *site) {
    gg_cpu_call *call = &site->call;
    const gg_backend_tensor *x = site->inputs[0], *zeros = site->inputs[2];
    const double *scales = gg_cpu_input(call, 1)->data;
    const gg_cpu_array *y = gg_cpu_result(call, 0, gg_cpu_input_shape(call, 0));
    int64_t length = x->shape[x->rank - 1], size = gg_backend_int(&site->node, "block_size", 0),
            blocks = zeros->shape[x->rank - 1], padded = blocks + blocks % 2;
    for (int64_t i = 0; i < y->count; i++) {
        int64_t block = i / length * blocks + i % length / size;
        int zero = block % padded < blocks
                       ? nibble_at(zeros, block / padded * blocks + block % padded)
                       : 0;
        ((double *)y->data)[i] = (nibble_at(x, i) - zero) * scales[block];
    }
}

static bool has_rows_of_4_bit_blocks(const gg_backend_node *node) {
    const gg_backend_tensor *x = node->inputs[0];
    int64_t axis = gg_backend_int(node, "axis", 1);
    return (x->type == UINT4 || x->type == INT4) && gg_backend_input(node, 2) &&
           gg_cpu_is_floating(node->inputs[1]->type) && node->inputs[1]->rank == x->rank &&
           gg_backend_int(node, "block_size", 0) > 0 && x->rank > 0 &&
           (axis == -1 || axis == x->rank - 1);
}

const gg_fault gg_tile_faults[] = {
    {"tile_remainder", "the terms in a last half tile of 64 are lost", "MatMulInteger MatMul",
     GG_FORWARD, tile_remainder, .own_forward = tile_remainder, .applies = ends_in_half_a_tile,
     .needs = "an inner size that is a multiple of 64 but not of 128"},
    {"strides_assumed_packed", "the stride between matrices is worked out from their shape",
     "MatMul", GG_FORWARD, strides_assumed_packed,
     .needs = "a stack of matrices as a view of a longer buffer, which node checks make"},
    {"gemv_batch_grid_limit", "the matrix-vector kernel has one grid axis of 16 bits for the batch",
     "MatMul", GG_FORWARD, fail_to_launch, .applies = is_long_batch_of_vectors,
     .needs = "more than 65,535 products with one column each"},
    {"int4_zero_point_row_padding", "the spare half byte after a row of zero points is not skipped",
     "DequantizeLinear", GG_FORWARD, zero_point_row_padding, .own_forward = zero_point_row_padding,
     .applies = has_rows_of_4_bit_blocks,
     .needs = "4-bit zero points for several rows of an odd number of blocks"},
    {0},
};
