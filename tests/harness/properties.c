// The fuzz targets, on their samples and on seeded mutations of those. scripts/fuzz goes further.
#include "tests/fuzz/fuzz.h"
#include "tests/support/support.h"

#include <sys/param.h>

static int64_t below(size_t count) {
    static int64_t drawn;
    return gg_random_integer((gg_key){0}, drawn++, 0, (int64_t)MAX(count, 1) - 1);
}

// A byte changed, a cut, or a piece of another sample put in.
static gg_bytes mutated(gg_arena *arena, gg_bytes sample, gg_bytes other) {
    uint8_t *bytes = GG_NEW(arena, uint8_t, (int64_t)(sample.size + other.size + 1));
    size_t at = (size_t)below(sample.size), from = (size_t)below(other.size);
    size_t length = (size_t)below(MIN(other.size - from, 24));
    memcpy(bytes, sample.data, sample.size);
    switch (below(6)) {
    case 0:
        return (gg_bytes){bytes, at};
    case 1:
        memcpy(mempcpy(bytes + at, other.data + from, length), sample.data + at, sample.size - at);
        return (gg_bytes){bytes, sample.size + length};
    case 2:
        bytes[at] = (uint8_t)below(256);
        return (gg_bytes){bytes, sample.size};
    default:
        bytes[at] ^= 1 << below(3);
        return (gg_bytes){bytes, sample.size};
    }
}

// Both outcomes must be common, or the mutations would not reach the reader's depths.
static void assert_holds(const gg_fuzz_target *target, int rounds) {
    gg_samples samples = {0};
    gg_fuzz_start(gg_test_folder());
    target->sample(gg_test_arena(), &samples);
    int accepted = 0;
    for (int i = 0; i < rounds; i++) {
        gg_arena arena = {0};
        gg_bytes sample = samples.items[below((size_t)samples.count)];
        accepted += gg_fuzz_try(target, mutated(&arena, sample, samples.items[i % samples.count]));
        gg_arena_free(&arena);
    }
    cr_assert(accepted > rounds / 50 && accepted < rounds - rounds / 50, "%d of %d were accepted",
              accepted, rounds);
}

Test(properties, files_of_numbers_come_back_or_are_refused) {
    assert_holds(&gg_fuzz_data, 2000);
}

Test(properties, models_run_or_are_refused) {
    assert_holds(&gg_fuzz_model, 1000);
}

Test(properties, results_make_reports_or_are_refused) {
    assert_holds(&gg_fuzz_results, 300);
}

Test(properties, nodes_with_random_attributes_run_or_are_refused) {
    assert_holds(&gg_fuzz_shapes, 5000);
}

Test(properties, yaml_files_load_or_are_refused) {
    assert_holds(&gg_fuzz_yaml, 1000);
}
