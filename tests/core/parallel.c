// Spans of work on threads.
#include "core/base/parallel.h"
#include "tests/support/support.h"

enum { ITEMS = 100 };

static gg_status count_visits(void *context, int64_t first, int64_t end) {
    int *visits = context;
    for (int64_t i = first; i < end; i++)
        visits[i]++;
    return first && end == ITEMS ? GG_FAIL(GG_SYSTEM, "the last of several spans") : GG_OK;
}

Test(parallel, each_item_is_visited_once_and_an_error_reaches_the_caller) {
    int visits[ITEMS] = {0};
    gg_threads_set(7);
    cr_assert_eq(gg_parallel(ITEMS, 1e9, count_visits, visits), GG_SYSTEM);
    GG_ASSERT_HAS(gg_error_message(), "the last of several spans");
    for (int i = 0; i < ITEMS; i++)
        cr_assert_eq(visits[i], 1);
}

Test(parallel, little_work_is_one_span) {
    gg_threads_set(7);
    GG_ASSERT_OK(gg_parallel(ITEMS, 1, count_visits, (int[ITEMS]){0}));
}

static void note_chunk(void *context, int64_t first, int64_t end) {
    ((int64_t *)context)[first / GG_CHUNK] += end - first;
}

Test(parallel, chunks_are_the_same_for_any_number_of_threads) {
    for (int threads = 1; threads <= 5; threads++) {
        int64_t sizes[ITEMS] = {0};
        gg_threads_set(threads);
        gg_in_chunks((int64_t)ITEMS * GG_CHUNK - 1, note_chunk, sizes);
        for (int i = 0; i < ITEMS; i++)
            cr_assert_eq(sizes[i], GG_CHUNK - (i + 1 == ITEMS));
    }
}
