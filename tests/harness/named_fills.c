// The named fills give what their names promise.
#include "harness/case/source.h"

#include "tests/support/support.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static gg_status draw_shaped(const char *fill, const int64_t *arguments, gg_dtype type,
                             gg_shape shape, gg_tensor **tensor) {
    gg_source source = {"x",
                        "case.yaml:1",
                        type,
                        true,
                        shape,
                        GG_FILL_NAMED,
                        .named = gg_named_fill_find(&(gg_suggestion){.word = fill}),
                        .has_arguments = arguments};
    cr_assert(source.named);
    if (arguments)
        memcpy(source.arguments, arguments, sizeof source.arguments);
    return gg_source_draw(gg_test_arena(), &source, (gg_key){0}, tensor);
}

static gg_status draw(const char *fill, gg_dtype type, gg_tensor **tensor) {
    return draw_shaped(fill, NULL, type, GG_SHAPE(9, 33), tensor);
}

// A character for each element: 1 if it is true or finite.
static const char *picture(const char *fill, const int64_t *arguments, gg_dtype type,
                           gg_shape shape) {
    gg_tensor *x;
    GG_ASSERT_OK(draw_shaped(fill, arguments, type, shape, &x));
    char *text = GG_NEW(gg_test_arena(), char, x->count + 1);
    for (int64_t i = 0; i < x->count; i++)
        text[i] = (gg_is_floating(type) ? isfinite(x->real[i]) : x->integer[i] == 1) ? '1' : '.';
    return text;
}

Test(named_fills, masked_rows_masks_every_third_row_whole_and_no_other) {
    gg_tensor *x;
    GG_ASSERT_OK(draw("masked_rows", GG_FLOAT32, &x));
    for (int64_t row = 0; row < 9; row++) {
        int masked = 0;
        for (int64_t i = 0; i < 33; i++)
            masked += x->real[33 * row + i] == -INFINITY;
        cr_expect_eq(masked == 33, row % 3 == 1);
    }
}

Test(named_fills, large_integers_need_more_bits_than_a_float_and_leave_room_for_a_sum) {
    gg_tensor *x;
    GG_ASSERT_OK(draw("large_integers", GG_INT64, &x));
    for (int64_t i = 0; i < x->count; i++)
        cr_assert(llabs(x->integer[i]) > INT64_C(1) << 53 &&
                  llabs(x->integer[i]) <= INT64_MAX / 32);
}

Test(named_fills, wide_range_stays_finite_and_normal_in_its_type) {
    gg_tensor *x;
    GG_ASSERT_OK(draw("wide_range", GG_FLOAT16, &x));
    for (int64_t i = 0; i < x->count; i++)
        cr_assert(fabs(x->real[i]) >= 0x1p-14 && fabs(x->real[i]) <= 65504);
}

Test(named_fills, a_fill_with_no_values_of_a_type_is_refused) {
    gg_tensor *x;
    GG_ASSERT_REFUSED(draw("large_integers", GG_FLOAT32, &x), "has no values of type float32");
    GG_ASSERT_REFUSED(draw("large_mean", GG_INT64, &x), "has no values of type int64");
}

Test(named_fills, a_mask_hides_the_same_elements_in_every_type) {
    const char *fills[] = {"masked_rows", "masked_start", "masked_end", "band"};
    for (int i = 0; i < GG_COUNT(fills); i++) {
        const char *floating = picture(fills[i], NULL, GG_FLOAT16, GG_SHAPE(9, 33));
        cr_expect_str_eq(picture(fills[i], NULL, GG_BOOL, GG_SHAPE(9, 33)), floating);
        cr_expect_str_eq(picture(fills[i], NULL, GG_INT32, GG_SHAPE(9, 33)), floating);
    }
}

Test(named_fills, a_masked_run_is_at_one_end_and_often_long_but_never_the_whole_row) {
    const char *start = picture("masked_start", NULL, GG_BOOL, GG_SHAPE(40, 130)),
               *end = picture("masked_end", NULL, GG_BOOL, GG_SHAPE(40, 130));
    int long_runs = 0;
    for (int row = 0; row < 40; row++, start += 130, end += 130) {
        int hidden = (int)strspn(start, ".");
        cr_assert(hidden > 0 && hidden < 130);
        long_runs += hidden >= 64;
        for (int i = 0; i < 130; i++)
            cr_assert(start[i] == (i < hidden ? '.' : '1') && end[129 - i] == start[i]);
    }
    cr_expect(long_runs > 20 && long_runs < 40);
    cr_expect_str_eq(picture("masked_start", NULL, GG_BOOL, GG_SHAPE(2, 1)), "11");
}

Test(named_fills, a_band_ends_at_the_bottom_right) {
    cr_expect_str_eq(picture("band", NULL, GG_BOOL, GG_SHAPE(2, 2, 6)), "..111....111..111....111");
    cr_expect_str_eq(picture("band", (int64_t[]){0, 1}, GG_BOOL, GG_SHAPE(3, 4)), ".11...11...1");
    cr_expect_str_eq(picture("band", NULL, GG_BOOL, GG_SHAPE(4)), "..11");
    gg_tensor *x;
    GG_ASSERT_REFUSED(draw_shaped("band", (int64_t[]){-1, 0}, GG_BOOL, GG_SHAPE(3), &x),
                      "negative");
}

Test(named_fills, nan_padding_ends_one_axis) {
    gg_dtype type = GG_FLOAT32;
    cr_expect_str_eq(picture("nan_padding", NULL, type, GG_SHAPE(2, 4, 2)), "111111..111111..");
    cr_expect_str_eq(picture("nan_padding", NULL, type, GG_SHAPE(8)), "111111..");
    cr_expect_str_eq(picture("nan_padding", (int64_t[]){-1, 1}, type, GG_SHAPE(2, 3)), "1..1..");
    cr_expect_str_eq(picture("nan_padding", (int64_t[]){0, 1}, type, GG_SHAPE(2, 3)), "111...");
    gg_tensor *x;
    GG_ASSERT_REFUSED(draw_shaped("nan_padding", (int64_t[]){2, 0}, type, GG_SHAPE(2, 3), &x),
                      "along axis 2");
}

Test(named_fills, even_a_small_tensor_has_an_outlier) {
    gg_tensor *x;
    GG_ASSERT_OK(draw_shaped("outliers", NULL, GG_FLOAT32, GG_SHAPE(2), &x));
    cr_expect(fmax(fabs(x->real[0]), fabs(x->real[1])) >= 200);
}

Test(named_fills, cancelling_rows_pass_the_range_of_float16_and_come_back) {
    gg_tensor *x;
    GG_ASSERT_OK(draw("cancelling", GG_FLOAT16, &x));
    for (int64_t row = 0; row < 9; row++) {
        double sum = 0, peak = 0;
        for (int64_t i = 0; i < 33; i++)
            peak = fmax(peak, sum += x->real[33 * row + i]);
        cr_expect(peak > 65504 && fabs(sum) < 5);
    }
}

Test(named_fills, large_positions_count_up_within_their_type) {
    const gg_dtype types[] = {GG_INT64, GG_INT16, GG_INT8};
    gg_tensor *x;
    for (int t = 0; t < GG_COUNT(types); t++) {
        GG_ASSERT_OK(draw("large_positions", types[t], &x));
        for (int64_t i = 0; i < x->count; i++)
            cr_assert(i % 33 ? x->integer[i] == x->integer[i - 1] + 1
                             : x->integer[i] > (types[t] == GG_INT8 ? 0 : 2048));
    }
    GG_ASSERT_OK(draw("large_positions", GG_FLOAT16, &x));
    for (int64_t i = 0; i < x->count; i++)
        cr_assert(x->real[i] >= 2048 && x->real[i] <= 65504);
}

Test(named_fills, extremes_are_the_ends_of_any_integer_type) {
    const struct {
        gg_dtype type;
        int64_t lowest, highest;
    } ends[] = {{GG_UINT8, 0, 255}, {GG_INT4, -8, 7}, {GG_INT64, INT64_MIN, INT64_MAX}};
    for (int t = 0; t < GG_COUNT(ends); t++) {
        gg_tensor *x;
        GG_ASSERT_OK(draw("extremes", ends[t].type, &x));
        for (int64_t i = 0; i < x->count; i++)
            cr_assert(x->integer[i] <= ends[t].lowest + 1 || x->integer[i] >= ends[t].highest - 1);
        for (int64_t i = 33; i < 64; i++)
            cr_assert_eq(x->integer[i], x->integer[32]);
    }
}

Test(named_fills, what_a_key_gives_never_changes) {
    const struct {
        const char *fill;
        gg_dtype type;
        uint64_t digest;
    } pinned[] = {
        {"masked_rows", GG_FLOAT32, 0x6DD1A29354B325F7},
        {"masked_start", GG_FLOAT32, 0xC1CECE0C7406F19D},
        {"masked_end", GG_FLOAT32, 0xEFA9CB86FB262282},
        {"band", GG_FLOAT32, 0x6D0842B403AF24CF},
        {"nan_padding", GG_FLOAT32, 0xA7D1277B6EF79B02},
        {"negative_mean", GG_FLOAT32, 0x494636DA00A38979},
        {"outliers", GG_FLOAT32, 0x87DD25B5A55C7BE0},
        {"large_products", GG_FLOAT32, 0xC462E7727E6875A3},
        {"cancelling", GG_FLOAT32, 0x401E2114BF02DF76},
        {"large_positions", GG_INT64, 0x5AD487FCB4126A16},
        {"extremes", GG_INT8, 0x88F02F7F3D1A4210},
    };
    for (int p = 0; p < GG_COUNT(pinned); p++) {
        gg_tensor *x;
        GG_ASSERT_OK(draw(pinned[p].fill, pinned[p].type, &x));
        uint64_t digest = 0;
        for (int64_t i = 0; i < x->count; i++)
            digest = (digest ^ digest >> 29 ^ (uint64_t)x->integer[i]) * 0x100000001B3;
        cr_expect_eq(digest, pinned[p].digest, "%s: 0x%" PRIX64, pinned[p].fill, digest);
    }
}
