// Results of the cpu backend that must be exact, or that a careless formula loses.
#include "tests/backends/host.h"

#include <math.h>

#define HALVES(...) GG_VECTOR(GG_TYPE_FLOAT16, uint16_t, __VA_ARGS__)
#define BFLOATS(...) GG_VECTOR(GG_TYPE_BFLOAT16, uint16_t, __VA_ARGS__)

static const gg_backend_tensor *run(gg_host_node node) {
    gg_host *host = gg_host_open("cpu", "");
    const gg_backend_tensor *y = gg_host_forward(host, node);
    cr_assert_not_null(y, "%s", host->error.text);
    return y;
}

static const gg_backend_tensor *cast(const gg_backend_tensor *x, int32_t type) {
    return run((gg_host_node){"Cast", {x}, {GG_INT_ATTRIBUTE("to", type)}, .output_type = type});
}

Test(cpu_values, every_half_survives_a_trip_through_float32) {
    const struct {
        int32_t type;
        uint16_t infinity;
    } kinds[] = {{GG_TYPE_FLOAT16, 0x7c00}, {GG_TYPE_BFLOAT16, 0x7f80}};
    for (int k = 0; k < 2; k++) {
        int64_t count = 2 * (kinds[k].infinity + 1);
        gg_backend_tensor *all = gg_host_tensor(kinds[k].type, 1, &count, NULL);
        for (int64_t i = 0; i < count; i++)
            ((uint16_t *)all->data)[i] = (uint16_t)(i / 2 | i % 2 << 15);
        cr_assert(gg_host_same(cast(cast(all, GG_TYPE_FLOAT32), kinds[k].type), all));
    }
}

Test(cpu_values, halves_round_to_nearest_even) {
    const gg_backend_tensor *x =
        GG_FLOAT32S(1 + 0x1p-11F, 1 + 0x3p-11F, 0x1p-25F, 0x3p-25F, 65519, 65520);
    cr_assert(gg_host_same(cast(x, GG_TYPE_FLOAT16), HALVES(0x3c00, 0x3c02, 0, 2, 0x7bff, 0x7c00)));
    cr_assert(gg_host_same(cast(GG_FLOAT32S(1 + 0x1p-8F, -1 - 0x3p-8F), GG_TYPE_BFLOAT16),
                           BFLOATS(0x3f80, 0xbf82)));
}

Test(cpu_values, casts_from_wide_types_round_once) {
    cr_assert(gg_host_same(
        cast(GG_VECTOR(GG_TYPE_FLOAT64, double, 1 + 0x1p-11 + 0x1p-40), GG_TYPE_FLOAT16),
        HALVES(0x3c01)));
    cr_assert(gg_host_same(cast(GG_INT64S((1LL << 60) + (1LL << 36) + 1), GG_TYPE_FLOAT32),
                           GG_FLOAT32S(0x1p60F + 0x1p37F)));
}

Test(cpu_values, halves_are_summed_in_float32) {
    const uint16_t large = 0x6800, one = 0x3c00; // 2048 + 1 is 2048 in float16
    cr_assert(gg_host_same(run((gg_host_node){"ReduceSum", {HALVES(large, one, one)}}),
                           HALVES(large + 1)));
}

Test(cpu_values, integers_are_exact_beyond_53_bits) {
    const int64_t big = 1LL << 60;
    cr_assert(gg_host_same(run((gg_host_node){"Add", {GG_INT64S(big), GG_INT64S(1)}}),
                           GG_INT64S(big + 1)));
    cr_assert(
        gg_host_same(run((gg_host_node){"Less",
                                        {GG_VECTOR(GG_TYPE_UINT64, uint64_t, 1, UINT64_MAX - 1),
                                         GG_VECTOR(GG_TYPE_UINT64, uint64_t, UINT64_MAX)},
                                        .output_type = GG_TYPE_BOOL}),
                     GG_VECTOR(GG_TYPE_BOOL, uint8_t, 1, 1)));
}

Test(cpu_values, integer_division_never_traps) {
    cr_assert(
        gg_host_same(run((gg_host_node){"Div", {GG_INT64S(INT64_MIN, 5, -7), GG_INT64S(-1, 0, 2)}}),
                     GG_INT64S(INT64_MIN, 0, -3)));
    cr_assert(
        gg_host_same(run((gg_host_node){"Mod", {GG_INT64S(INT64_MIN, 5, -7), GG_INT64S(-1, 0, 2)}}),
                     GG_INT64S(0, 0, 1)));
}

Test(cpu_values, an_empty_sum_is_zero) {
    const gg_backend_tensor *a = gg_host_tensor(GG_TYPE_FLOAT32, 2, (int64_t[]){2, 0}, NULL);
    const gg_backend_tensor *b = gg_host_tensor(GG_TYPE_FLOAT32, 2, (int64_t[]){0, 1}, NULL);
    cr_assert(gg_host_same(run((gg_host_node){"MatMul", {a, b}}), GG_FLOAT32S(0, 0)));
    cr_assert(gg_host_same(run((gg_host_node){"ReduceLogSumExp", {a}}), GG_FLOAT32S(-INFINITY)));
}

Test(cpu_values, large_logits_do_not_overflow) {
    cr_assert(gg_host_same(run((gg_host_node){"Softmax", {GG_FLOAT32S(1e4F, 1e4F, -INFINITY)}}),
                           GG_FLOAT32S(0.5F, 0.5F, 0)));
    cr_assert(gg_host_same(run((gg_host_node){"Softplus", {GG_FLOAT32S(1e4F, -1e4F)}}),
                           GG_FLOAT32S(1e4F, 0)));
}

Test(cpu_values, a_large_mean_does_not_swamp_the_variance) {
    gg_host_node norm = {"LayerNormalization",
                         {GG_FLOAT32S(0x1p23F, 0x1p23F + 1), GG_FLOAT32S(1, 1)},
                         {{"epsilon", 1, .floats = (float[]){0}}}};
    cr_assert(gg_host_same(run(norm), GG_FLOAT32S(-1, 1)));
}

Test(cpu_values, a_repeated_index_adds_up_its_gradients) {
    gg_host_node gather = {"Gather", {GG_FLOAT32S(5, 6, 7), GG_INT64S(2, 0, -1)}};
    cr_assert(
        gg_host_same(gg_host_gradient(gg_host_open("cpu", ""), gather, GG_FLOAT32S(1, 2, 4), 0),
                     GG_FLOAT32S(2, 0, 5)));
}
