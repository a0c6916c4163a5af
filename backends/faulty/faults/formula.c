// Faults in the formula of one operator.
#include "faulty/fault.h"

static void gelu_tanh_gradient(gg_site *site) {
    gg_site_set(site,
                (gg_backend_attribute){"approximate", 1, .strings = (const char *[]){"tanh"}});
    gg_site_run(site);
}

// Backward inherits it, through the saved statistics.
static void layernorm_epsilon(gg_site *site) {
    gg_site_set(site, (gg_backend_attribute){"epsilon", 1, .floats = (float[]){1e-3F}});
    gg_site_run(site);
}

static void relu_threshold(gg_site *site) {
    gg_cpu_array *x = gg_site_read(site, site->inputs[0]);
    double *values = x->data;
    for (int64_t i = 0; i < x->count; i++)
        values[i] = values[i] <= 0.001 ? 0 : values[i];
    if (gg_cpu_is_floating(site->inputs[0]->type))
        gg_site_replace(site, &site->inputs[0], x);
    gg_site_run(site);
}

const gg_fault gg_formula_faults[] = {
    {"gelu_tanh_gradient", "Gelu's gradient is always that of the tanh approximation", "Gelu",
     GG_BACKWARD, gelu_tanh_gradient},
    {"layernorm_epsilon", "LayerNormalization takes epsilon to be 1e-3", "LayerNormalization",
     GG_FORWARD, layernorm_epsilon},
    {"relu_threshold", "Relu switches at 0.001", "Relu", GG_BOTH_PHASES, relu_threshold,
     .needs = "an input of Relu between 0 and 0.001 (fill: wide_range)"},
    {0},
};
