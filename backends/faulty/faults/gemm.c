// Faults of matrix products.
#include <time.h>

#include "faulty/fault.h"

#define PRODUCTS "Gemm MatMul"

enum { TF32_MANTISSA = 10, FLOAT32_MANTISSA = 23 };

static float round_mantissa(float value, int bits) {
    uint32_t pattern, unit = 1U << (FLOAT32_MANTISSA - bits);
    memcpy(&pattern, &value, sizeof pattern);
    pattern = (pattern + unit / 2 - !(pattern & unit)) & ~(unit - 1);
    if (isfinite(value))
        memcpy(&value, &pattern, sizeof value);
    return value;
}

// A packed and rounded copy of a stored matrix; `distance` becomes that of the copy's rows.
static const float *rounded(gg_site *site, const float *x, int rows, int columns, int *distance,
                            int bits) {
    float *copy = gg_site_floats(site, rows, columns);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < columns; j++)
            copy[i * columns + j] = round_mantissa(x[i * *distance + j], bits);
    *distance = columns;
    return copy;
}

static void multiply_rounded(gg_cpu_product p, gg_site *site, int bits) {
    p.a = rounded(site, p.a, p.transpose_a ? p.k : p.m, p.transpose_a ? p.m : p.k, &p.lda, bits);
    p.b = rounded(site, p.b, p.transpose_b ? p.n : p.k, p.transpose_b ? p.k : p.n, &p.ldb, bits);
    site->sgemm(&p, site);
}

static void tf32(const gg_cpu_product *product, void *site) {
    multiply_rounded(*product, site, TF32_MANTISSA);
}

static void short_mantissa(const gg_cpu_product *product, void *site) {
    multiply_rounded(*product, site, 15);
}

static void last_term_dropped(const gg_cpu_product *product, void *site) {
    gg_cpu_product shorter = *product;
    if (--shorter.k > 0)
        ((gg_site *)site)->sgemm(&shorter, site);
}

static void last_tile_dropped(const gg_cpu_product *product, void *site) {
    enum { TILE = 16 };
    gg_cpu_product top = *product, left = *product;
    int rows = (product->m - 1) / TILE * TILE, columns = (product->n - 1) / TILE * TILE;
    if (rows && columns) {
        top.m = rows;
        left.m -= rows;
        left.n = columns;
        left.a = (const float *)left.a + (int64_t)rows * (left.transpose_a ? 1 : left.lda);
        left.c = (float *)left.c + (int64_t)rows * left.ldc;
        ((gg_site *)site)->sgemm(&left, site);
    }
    ((gg_site *)site)->sgemm(&top, site);
}

static void order_by_clock(const gg_cpu_product *product, void *site) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    gg_rotated_sgemm(product, site, (uint64_t)now.tv_nsec);
}

static void scaled(gg_site *site) {
    site->factor = 1.0001;
    gg_site_scale(site);
}

// The first element from the middle on that 1% can change.
static void change_one(gg_site *site, double *values, int64_t count) {
    (void)site;
    int64_t i = count / 2;
    for (int64_t tried = 0; tried < count && !isnormal(values[i]); tried++)
        i = (i + 1) % count;
    values[i] *= 1.01;
}

static void one_element_off(gg_site *site) {
    gg_site_run(site);
    gg_site_edit_results(site, change_one);
}

const gg_fault gg_gemm_faults[] = {
    {"gemm_tf32", "the inputs of matrix products are rounded to TF32", PRODUCTS, GG_BOTH_PHASES,
     .sgemm = tf32, .aimable = true},
    {"gemm_15_bit_mantissa", "the inputs of matrix products keep 15 bits of mantissa", PRODUCTS,
     GG_BOTH_PHASES, .sgemm = short_mantissa, .aimable = true},
    {"gemm_scaled", "matrix products are scaled by 1.0001", PRODUCTS, GG_BOTH_PHASES, scaled,
     .aimable = true},
    {"gemm_last_term_dropped", "matrix products leave out the last term of each sum", PRODUCTS,
     GG_BOTH_PHASES, .sgemm = last_term_dropped, .aimable = true},
    {"gemm_last_tile_dropped", "matrix products leave out the last of their tiles of 16 by 16",
     PRODUCTS, GG_BOTH_PHASES, .sgemm = last_tile_dropped,
     .needs = "more than 16 rows and 16 columns", .aimable = true},
    {"gemm_one_element_off", "one element of each matrix product is 1% off", PRODUCTS,
     GG_BOTH_PHASES, one_element_off, .aimable = true},
    {"one_matmul_tf32", "TF32 in just one MatMul, deep in BERT", "MatMul", GG_BOTH_PHASES,
     .sgemm = tf32, .node = "*layer.1/attention/output/dense/MatMul"},
    {"nondeterministic", "matrix products sum in another order each time: only last bits change",
     PRODUCTS, GG_BOTH_PHASES, .sgemm = order_by_clock, .aimable = true},
    {0},
};
