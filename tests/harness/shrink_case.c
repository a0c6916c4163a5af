// Shrinking a fuzzed failure when there is no time for it.
#include "harness/run/fuzz/shrink_case.h"
#include "harness/device/home.h"
#include "harness/run/plan.h"
#include "tests/support/support.h"

#include <math.h>

Test(shrink_case, past_the_deadline_the_case_stays_as_large_and_says_so) {
    gg_arena *arena = gg_test_arena();
    gg_selection selection = {.threads = 1, .no_shipped_tolerances = true};
    gg_run_options options = {.timeout = 60, .program = "gradgate"};
    gg_strings_add(arena, &selection.backends,
                   gg_format(arena, "%s:bugs=r", gg_test_plugin("corners")));
    gg_program_set(GG_BUILD_DIR "/gradgate");
    gg_plan plan = {arena, &selection, &options};
    GG_ASSERT_OK(gg_plan_jobs(&plan, false));

    gg_series_list list = {.arena = arena};
    GG_ASSERT_OK(gg_series_of_operators(&list, &(gg_strings){(const char *[]){"Neg"}, 1},
                                        GG_TYPE_BIT(GG_FLOAT32)));
    gg_fuzzed drawn;
    do
        cr_assert(gg_series_next(&list, arena, &drawn));
    while (!gg_equal(gg_choice_find(&drawn.choices, 0, "rank")->option, "4"));

    gg_small_case small;
    cr_assert(gg_shrink_fuzzed(arena, &drawn, 0, "Neg forward", plan.devices, &options, 0, &small));
    GG_ASSERT_HAS(small.wording, "as far as there was time");
    cr_assert_gt(small.needs.count, 1);
    cr_assert(gg_shrink_fuzzed(arena, &drawn, 0, "Neg forward", plan.devices, &options, INFINITY,
                               &small));
    cr_assert_str_eq(small.wording, "only with rank = 4");
    gg_plan_finish(&plan);
}
