// Faults that show only at special values.
#include "faulty/fault.h"

static void minus_infinity_to_nan(gg_site *site, double *values, int64_t count) {
    for (int64_t i = 0; i < count && gg_backend_count(site->inputs[0]) > 0; i++)
        values[i] = values[i] == -INFINITY ? NAN : values[i];
}

static void all_minus_inf_slice(gg_site *site) {
    gg_site_run(site);
    gg_site_edit_results(site, minus_infinity_to_nan);
}

static void nan_to_one(gg_site *site, double *values, int64_t count) {
    (void)site;
    for (int64_t i = 0; i < count; i++)
        values[i] = isnan(values[i]) ? 1 : values[i];
}

static void nan_swallowed_by_clamp(gg_site *site) {
    gg_site_run(site);
    gg_site_edit_results(site, nan_to_one);
}

// It goes by halves, and takes the low half to be signed too.
static bool is_less(int64_t a, int64_t b) {
    return a >> 32 == b >> 32 ? (int32_t)a < (int32_t)b : a < b;
}

static void int64_compare_wrong(gg_site *site) {
    gg_cpu_call *call = &site->call;
    const gg_cpu_array *input = gg_cpu_input_as(call, 0, GG_TYPE_INT64);
    const int64_t *x = input->data;
    int64_t *y = gg_cpu_result_as(call, 0, GG_TYPE_INT64, input->shape)->data;
    bool is_sign = strcmp(site->node.op_type, "Sign") == 0;
    int64_t low = gg_backend_input(&site->node, 1) ? gg_cpu_integer(call, 1) : INT64_MIN;
    int64_t high = gg_backend_input(&site->node, 2) ? gg_cpu_integer(call, 2) : INT64_MAX;
    for (int64_t i = 0; i < input->count; i++) {
        int64_t raised = is_less(x[i], low) ? low : x[i];
        y[i] = is_sign                 ? is_less(0, x[i]) - is_less(x[i], 0)
               : is_less(high, raised) ? high
                                       : raised;
    }
}

static bool is_int64(const gg_backend_node *node) {
    return node->inputs[0]->type == GG_TYPE_INT64;
}

// dx = dy y / x
static void divide_by_zero_input(gg_site *site) {
    gg_cpu_call *call = &site->call;
    gg_cpu_axes axes = gg_cpu_reduced_axes(call);
    gg_cpu_lanes in = gg_cpu_read_lanes(call, gg_cpu_input(call, 0), axes),
                 out = gg_cpu_write_lanes(call, gg_cpu_gradient(call, 0), axes);
    const double *dy = gg_cpu_cotangent(call, 0)->data;
    for (int64_t lane = 0; lane < in.count; lane++) {
        const double *x = (double *)in.data + lane * in.length;
        double product = 1;
        for (int64_t i = 0; i < in.length; i++)
            product *= x[i];
        for (int64_t i = 0; i < in.length; i++)
            ((double *)out.data)[lane * in.length + i] = dy[lane] * product / x[i];
    }
    gg_cpu_flush_lanes(call, &out);
}

static double slope_in_base(double a, double b) {
    return b == 0 ? 0 : b * pow(a, b - 1);
}

static double slope_in_exponent(double a, double b) {
    return pow(a, b) * log(a);
}

static void zero_times_log_zero(gg_site *site) {
    gg_cpu_call *call = &site->call;
    gg_cpu_binary *const slopes[] = {slope_in_base, slope_in_exponent};
    for (int32_t i = 0; i < 2; i++)
        gg_cpu_sum_to(call, gg_cpu_gradient(call, i),
                      gg_cpu_combine(call, gg_cpu_times, gg_cpu_cotangent(call, 0),
                                     gg_cpu_combine(call, slopes[i], gg_cpu_input(call, 0),
                                                    gg_cpu_input(call, 1))));
}

static bool learns_exponent(const gg_backend_node *node) {
    return gg_cpu_wants_gradient(node, 1);
}

const gg_fault gg_value_faults[] = {
    {"all_minus_inf_slice", "a reduction of nothing but -inf gives NaN", "ReduceLogSumExp",
     GG_FORWARD, all_minus_inf_slice, .needs = "a whole row of -inf (fill: masked_rows)"},
    {"nan_swallowed_by_clamp", "erf(NaN) is 1", "Erf", GG_FORWARD, nan_swallowed_by_clamp,
     .needs = "a NaN (fill: special)"},
    {"int64_compare_wrong", "int64 values are misordered where their bits 31 differ", "Sign Clip",
     GG_FORWARD, int64_compare_wrong, .applies = is_int64,
     .needs = "int64 values beyond the int32 range (fill: special)"},
    {"divide_by_zero_input", "the gradient is the product over each factor: NaN at a zero",
     "ReduceProd", GG_BACKWARD, divide_by_zero_input, .own_backward = true,
     .needs = "a zero among the factors (fill: some_zeros)"},
    {"zero_times_log_zero", "the gradient of the exponent is NaN where the base is 0", "Pow",
     GG_BACKWARD, zero_times_log_zero, .own_backward = true, .applies = learns_exponent,
     .needs = "a base of 0, and a gradient for the exponent"},
    {0},
};
