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

const gg_fault gg_half_faults[] = {
    {"half_truncated", "half-precision results are truncated, not rounded", "Gemm MatMul",
     GG_BOTH_PHASES, half_truncated, .aimable = true, .applies = gives_halves,
     .needs = "a product in float16 or bfloat16 (--dtype)"},
    {0},
};
