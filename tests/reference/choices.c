// The steering of choices, and the classes of sizes.
#include "reference/fuzz/choices.h"
#include "tests/support/support.h"

static gg_fuzz draw(gg_coverage *coverage, int number) {
    return (gg_fuzz){.arena = gg_test_arena(),
                     .key = gg_key_number((gg_key){{0}}, (uint64_t)number),
                     .coverage = coverage,
                     .volume = 1};
}

static void add_cases(gg_coverage *coverage, int first, int end) {
    static const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    for (int number = first; number < end; number++) {
        gg_fuzz f = draw(coverage, number);
        for (int i = 0; i < GG_COUNT(names); i++)
            gg_pick(&f, names[i], "1|2|3|4");
        gg_coverage_add(coverage, f.features, GG_JUDGED);
    }
}

// Drawn at random, 48 cases would miss 11 of the pairs, and 200 cases 55 of the triples.
Test(choices, pairs_and_then_triples_are_covered_in_few_cases) {
    gg_coverage coverage = {gg_test_arena()};
    gg_coverage_count pairs, triples;
    add_cases(&coverage, 0, 48);
    gg_coverage_totals(&coverage, &pairs, &triples);
    cr_assert_eq(pairs.possible, 15 * 16);
    cr_assert_eq(pairs.judged, pairs.possible);
    add_cases(&coverage, 48, 200);
    gg_coverage_totals(&coverage, &pairs, &triples);
    cr_assert_eq(triples.possible, 20 * 64);
    cr_assert_geq(triples.judged, triples.possible - 5, "%d", (int)triples.judged);
}

Test(choices, what_is_not_given_is_plain_and_what_is_no_longer_on_offer_too) {
    gg_fuzz f = draw(NULL, 0);
    gg_choice given[] = {{.name = "mode", .option = "edge"},
                         {.name = "gone", .option = "wrap"},
                         {.kind = GG_CHOICE_SIZE, .name = "rows", .size = 0}};
    f.given = (gg_choices){given, GG_COUNT(given)};
    cr_assert_str_eq(gg_pick(&f, "mode", "constant|edge"), "edge");
    cr_assert_str_eq(gg_pick(&f, "gone", "constant|edge"), "constant");
    cr_assert_eq(gg_pick_count(&f, "rows"), 1);
    cr_assert_eq(gg_pick_size(&f, "columns"), GG_PLAIN_SIZE);
}

Test(choices, a_pick_within_a_range_stays_in_it_and_reaches_both_ends) {
    for (int64_t other = -6; other <= 6; other++) {
        gg_coverage coverage = {gg_test_arena()};
        bool has_plain = false, has_other = false;
        for (int number = 0; number < 5; number++) {
            gg_fuzz f = draw(&coverage, number);
            int64_t k = gg_pick_within(&f, "k", 0, other);
            cr_assert(other < 0 ? k >= other && k <= 0 : k >= 0 && k <= other);
            has_plain |= k == 0;
            has_other |= k == other;
            gg_coverage_add(&coverage, f.features, GG_DRAWN);
        }
        cr_assert(has_plain && has_other);
    }
}

Test(choices, sizes_rise_to_past_2_to_the_16_and_fall_to_0) {
    int64_t size = 0;
    for (; gg_size_above(size) < INT64_MAX; size = gg_size_above(size))
        cr_assert(gg_size_above(size) > size && (!size || gg_size_below(size) < size), "%d",
                  (int)size);
    cr_assert_gt(size, 65536);
}
