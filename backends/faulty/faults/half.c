// Faults of float16 and bfloat16 kernels.
#include "faulty/fault.h"

static bool is_half(int32_t type) {
    return type == GG_TYPE_FLOAT16 || type == GG_TYPE_BFLOAT16;
}

// The half-precision values are those whose float32 form ends in zeros, subnormals apart.
static void drop_low_bits(gg_cpu_array *values, int32_t type) {
    int precision = type == GG_TYPE_FLOAT16 ? 11 : 8, exponent;
    for (double *x = values->data; x < (double *)values->data + values->count; x++) {
        double fraction = frexp(*x, &exponent);
        *x = isfinite(*x) ? ldexp(trunc(ldexp(fraction, precision)), exponent - precision) : *x;
    }
}

static void copy_each(gg_site *site, const gg_backend_tensor **slots, int32_t count) {
    for (int32_t i = 0; slots && i < count; i++)
        if (slots[i] && is_half(slots[i]->type))
            gg_site_replace(site, &slots[i], gg_site_read(site, slots[i]));
}

// The first run is to learn the results' shapes, and the second writes to float32 stand-ins. They
// read copies, since a call may be in place.
static void half_truncated(gg_site *site) {
    copy_each(site, site->inputs, site->node.input_count);
    copy_each(site, site->cotangents, site->node.output_count);
    gg_site_run(site);
    gg_backend_tensor **narrow = gg_cpu_scratch(&site->call, site->result_count, sizeof *narrow);
    gg_backend_tensor *wide = gg_cpu_scratch(&site->call, site->result_count, sizeof *wide);
    for (int32_t i = 0; i < site->result_count; i++) {
        gg_backend_tensor *y = site->results[i].tensor;
        narrow[i] = y && is_half(y->type) ? y : NULL;
        if (!narrow[i])
            continue;
        wide[i] = *y;
        wide[i].type = GG_TYPE_FLOAT32;
        wide[i].data = gg_cpu_scratch(&site->call, gg_backend_count(y), sizeof(float));
        site->results[i].tensor = &wide[i];
    }
    gg_site_run(site);
    for (int32_t i = 0; i < site->result_count; i++) {
        if (!narrow[i])
            continue;
        gg_cpu_array *values = gg_site_read(site, &wide[i]);
        drop_low_bits(values, narrow[i]->type);
        gg_site_write(narrow[i], values);
    }
}

static bool gives_halves(const gg_backend_node *node) {
    return is_half(node->output_types[0]);
}

static void gradient_through_bfloat16(gg_site *site) {
    gg_site_run(site);
    for (int32_t i = 1; i < site->result_count; i++) {
        const gg_backend_tensor *gradient = site->results[i].tensor;
        if (gradient)
            gg_site_write(gradient, gg_site_read_through(site, gradient, GG_TYPE_BFLOAT16));
    }
}

static bool gives_float16(const gg_backend_node *node) {
    return node->output_types[0] == GG_TYPE_FLOAT16;
}

// The angles are the outer product of positions and rates. Positions are told by being whole.
static void positions_in_half(gg_site *site) {
    for (int32_t i = 0; i < 2; i++) {
        const gg_cpu_array *x = gg_site_read(site, site->inputs[i]);
        bool are_positions = true;
        for (const double *value = x->data; value < (double *)x->data + x->count; value++)
            are_positions &= *value >= 0 && *value == floor(*value);
        if (are_positions)
            gg_site_replace(site, &site->inputs[i],
                            gg_site_read_through(site, site->inputs[i], GG_TYPE_FLOAT16));
    }
    gg_site_run(site);
}

static bool is_outer_product(const gg_backend_node *node) {
    const gg_backend_tensor *a = node->inputs[0];
    return a->type == GG_TYPE_FLOAT32 && a->rank > 1 && a->shape[a->rank - 1] == 1;
}

const gg_fault gg_half_faults[] = {
    {"half_truncated", "half-precision results are truncated, not rounded", "Gemm MatMul",
     GG_BOTH_PHASES, half_truncated, .aimable = true, .applies = gives_halves,
     .needs = "a product in float16 or bfloat16 (--dtype)"},
    {"group_norm_gradient_through_bf16", "the gradients of scale and bias pass through bfloat16",
     "GroupNormalization", GG_BACKWARD, gradient_through_bfloat16, .applies = gives_float16,
     .needs = "a gradient of the scale or the bias in float16"},
    {"rope_positions_in_half", "positions pass through float16 on the way to the rotary angles",
     "MatMul", GG_FORWARD, positions_in_half, .applies = is_outer_product,
     .needs = "a float32 outer product with positions above 2,048 (fill: large_positions)"},
    {0},
};
