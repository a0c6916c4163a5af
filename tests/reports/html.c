// index.html, as a file and in a browser.
#include "tests/reports/runs.h"

#include "core/base/random.h"
#include "reports/merge.h"

// Opens the report at a link, lets browse.js use it, and gives what that saw.
static const char *browse(const json_t *run, const char *link) {
    gg_arena *arena = gg_test_arena();
    const char *page = gg_sample_report(run, "index.html");
    gg_test_is_long(); // from here on, none of our C runs
    const char *browser = gg_test_tool("chromium");
    const char *script = gg_test_read(GG_SOURCE_DIR "/tests/reports/browse.js");
    const char *path =
        gg_test_write("driven.html", gg_format(arena, "%s<script>%s</script>", page, script));
    gg_test_run browsed = gg_test_program((const char *[]){
        browser, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=profile",
        "--enable-logging=stderr", "--virtual-time-budget=10000000", "--dump-dom",
        gg_format(arena, "file://%s%s", path, link), NULL});
    GG_ASSERT_EXIT(browsed, 0);
    // Errors of scripts, and any request, which the page's policy refuses.
    GG_ASSERT_LACKS(browsed.err, ":CONSOLE");
    const char *body = strstr(browsed.out, "<body>");
    cr_assert_not_null(body, "%s", browsed.err);
    return body;
}

Test(html, a_reader_finds_a_failure_and_its_link) {
    const char *seen = browse(gg_sample_mixed_run(), "#case=pass");
    GG_ASSERT_HAS(seen, "verdict: ✕ 4 of 9 results failed\n");
    GG_ASSERT_HAS(seen, "opened by the link: ✓ pass pass\n");
    GG_ASSERT_HAS(seen, "Gelu backward on cuda");
    GG_ASSERT_HAS(seen, "grad/b is unjudged: drowned");
    GG_ASSERT_HAS(seen, "a rule matched nothing");
    GG_ASSERT_HAS(seen, "fallback ×2");
    GG_ASSERT_HAS(seen, "rows: 9\nrows that fail: 1\n");
    GG_ASSERT_HAS(seen, "link: #case=fail");
    GG_ASSERT_HAS(seen, "first tensor: grad/w2");
    GG_ASSERT_HAS(seen, "rows of a search for nothing there: 0\n");
}

Test(html, a_training_run_has_its_curves_with_a_gap_where_a_loss_is_infinite) {
    json_t *run = gg_sample_mixed_run();
    gg_sample_result(run, "trained",
                     "'training': {'loss': [2, 1e300, 0], 'reference_loss': [2, 1, 0],"
                     " 'used': [0, 0.1, 1e300]}");
    const char *seen = browse(run, "#case=trained");
    GG_ASSERT_HAS(seen, "curve wide: M62.0 10.0h0L284.0 102.0L506.0 194.0\n");
    GG_ASSERT_HAS(seen, "curve main: M62.0 10.0h0M506.0 194.0h0\n");
    GG_ASSERT_HAS(seen, "curve main: M62.0 194.0h0L284.0 153.1L506.0 10.0\n");
}

Test(html, names_make_no_elements) {
    const char *seen = browse(gg_sample_odd_run(), "");
    GG_ASSERT_HAS(seen, "first tensor: a&lt;/script&gt;");
    GG_ASSERT_HAS(seen, "images: 0\n");
}

Test(html, without_scripts_it_still_gives_the_verdict) {
    const char *page = gg_sample_report(gg_sample_odd_run(), "index.html");
    GG_ASSERT_HAS(page, "1 passed, 4 failed");
    GG_ASSERT_LACKS(page, "<img");
    GG_ASSERT_LACKS(page, "<!--");
    GG_ASSERT_LACKS(page, "<script src");
    GG_ASSERT_LACKS(page, "stylesheet");
}

// Each result gets numbers of its own, which do not compress away.
static json_t *large_run(int count) {
    json_t *run = gg_sample_run(""), *pattern = gg_sample_failure(gg_sample_run(""), "", "Gemm");
    static const char *const numbers[] = {"used", "atol", "peak", "noise"};
    int64_t drawn = 0;
    for (int i = 0; i < count; i++) {
        json_t *result = json_deep_copy(pattern), *tensors = json_object_get(result, "tensors");
        json_object_set_new(result, "case", json_sprintf("gemm[m=%d]", i));
        for (size_t j = 0; j < json_array_size(tensors); j++)
            for (int k = 0; k < GG_COUNT(numbers); k++)
                json_object_set_new(json_array_get(tensors, j), numbers[k],
                                    json_real(gg_random_uniform((gg_key){0}, drawn++)));
        json_array_append_new(json_object_get(run, "results"), result);
    }
    return run;
}

Test(html, twenty_thousand_results_stay_under_ten_megabytes) {
    gg_test_is_long();
    cr_assert_lt(strlen(gg_sample_report(large_run(20000), "index.html")), 10000000);
}

Test(html, a_compressed_run_opens_one_page_at_a_time) {
    const char *seen = browse(large_run(2500), "#case=gemm%5Bm%3D2499%5D");
    GG_ASSERT_LACKS(gg_test_read("index.html"), "\"gemm[m=2499]\"");
    GG_ASSERT_HAS(seen, "verdict: ✕ 2,500 of 2,500 results failed\n");
    GG_ASSERT_HAS(seen, "opened by the link: ✕ fail gemm[m=2499]\n");
    GG_ASSERT_HAS(seen, "rows: 50\n");
}

Test(html, a_baseline_decides_the_verdict_and_lists_its_changes) {
    json_t *before = gg_sample_run(""), *run = gg_sample_mixed_run();
    gg_sample_result(before, "gone", "");
    gg_run_compare(run, before, "main.json");
    const char *seen = browse(run, "");
    GG_ASSERT_HAS(seen, "verdict: ✕ 5 regressions against the baseline\n");
    GG_ASSERT_HAS(seen, "newly failing Gelu backward");
    GG_ASSERT_HAS(seen, "no longer run missing on cpu · gone");
}

Test(html, a_failure_draws_its_pictures) {
    json_t *run = gg_sample_run("");
    gg_sample_result(run, "gemm",
                     "'status': 'fail', 'tensors': [{'name': 'y', 'status': 'fail', 'used': 50}], "
                     "'error_map': {'name': 'y', 'shape': [2, 3], 'cells': ['015', '239'], "
                     "'histogram': [1, 1, 1, 1, 0, 1, 0, 0, 0, 1]}, 'node_errors': ["
                     "{'node': 'a', 'op': 'Exp', 'phase': 'forward', 'used': 0}, "
                     "{'node': 'b', 'op': 'Gemm', 'phase': 'forward', 'used': 1e300}]");
    const char *seen = browse(run, "");
    GG_ASSERT_HAS(seen, "pictures: 3, wrong cells: 2\n");
    GG_ASSERT_HAS(seen, "▲ Gemm forward");
    GG_ASSERT_HAS(seen, "row: 1, last axis: 2, ∞\n"); // as in files that name no axes
}

Test(html, a_failure_of_scale_has_its_pattern_its_indices_and_its_resolution) {
    json_t *run = gg_sample_run("");
    gg_sample_scaled(run, "flash");
    const char *seen = browse(run, "");
    const char *parts[] = {GG_SAMPLE_PATTERN,
                           GG_SAMPLE_RULE,
                           "2.2× in the scale test",
                           "9.1e-3",
                           "axis 0: 1, axis 2: 128–149, 1×\n",
                           "whole 0.9×",
                           "wrong gradients of Attention",
                           "no element is over its own limit"};
    for (int i = 0; i < GG_COUNT(parts); i++)
        GG_ASSERT_HAS(seen, parts[i]);
}
