// Runs to report on.
#include "tests/reports/runs.h"

static void release(void *json) {
    json_decref(json);
}

static json_t *parsed(const char *fields) {
    char *text = gg_format(gg_test_arena(), "{%s}", fields);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_error_t error;
    json_t *json = json_loads(text, 0, &error);
    cr_assert(json, "%s in %s", error.text, text);
    return json;
}

json_t *gg_sample_run(const char *fields) {
    json_t *run = parsed("'format': 1, 'results': []");
    json_object_update_new(run, parsed(fields));
    gg_arena_defer(gg_test_arena(), release, run);
    return run;
}

json_t *gg_sample_result(json_t *run, const char *name, const char *fields) {
    json_t *result =
        parsed("'backend': 'cpu', 'dtype': 'float32', 'seed': 1, 'status': 'pass', 'message': '',"
               "'seconds': 0.25, 'fallback': {}, 'backward': {}, 'branches_followed': 0, "
               "'tensors': [], 'repro': 'gradgate run a.yaml'");
    json_object_set_new(result, "case", gg_json_text(name));
    json_object_update_new(result, parsed(fields));
    json_array_append_new(json_object_get(run, "results"), result);
    return result;
}

json_t *gg_sample_failure(json_t *run, const char *name, const char *op) {
    json_t *result = gg_sample_result(
        run, name,
        "'backend': 'cuda', 'status': 'fail', 'used': 41, 'shrink': 'gradgate shrink a.yaml',"
        "'message': 'dx[1] is off', 'culprit': {'node': '/layer.1/act', 'opset': 20,"
        "'phase': 'backward', 'message': 'dx[1] is off', 'inputs': ['x float32[2,16]']}");
    json_object_set_new(json_object_get(result, "culprit"), "op", gg_json_text(op));
    static const double used[] = {0.5, 2, 41, 3, 1.5};
    for (int i = 0; i < GG_COUNT(used); i++)
        json_array_append_new(
            json_object_get(result, "tensors"),
            parsed(gg_format(
                gg_test_arena(),
                "'name': 'grad/w%d', 'status': '%s', 'used': %g, 'rtol': 2e-5, 'atol': 3e-7,"
                "'rule': 'models.yaml:12', 'index': [1, 3], 'expected': '0.5', 'actual': '0.6',"
                "'over': 1907, 'count': 2048",
                i, used[i] > 1 ? "fail" : "pass", used[i])));
    return result;
}

json_t *gg_sample_scaled(json_t *run, const char *name) {
    return gg_sample_result(
        run, name,
        "'status': 'fail', 'used': 2.2, 'message': 'grad/q: its scale is off by 0.02',"
        "'cause': 'wrong gradients of Attention', 'explained_by': '" GG_SAMPLE_RULE "',"
        "'limits': {'element': 0.2, 'slice': 0.3, 'whole': 0.9, 'scale': 2.2},"
        "'error_map': {'name': 'grad/q', 'shape': [2, 5, 150], 'axes': [0, 2], 'steps': [1, 64],"
        "'cells': ['332', '233'], 'histogram': [0, 0, 700, 800, 0, 0, 0, 0, 0, 0],"
        "'pattern': '1.02 x expected everywhere'},"
        "'tensors': [{'name': 'grad/q', 'status': 'fail', 'used': 2.2, 'test': 'scale',"
        "'message': 'its scale is off by 0.02', 'rtol': 0, 'atol': 0.25, 'auto': true,"
        "'rule': 'default', 'index': [1, 3, 9], 'expected': '2', 'actual': '2.04', 'error': 0.04,"
        "'over': 0, 'count': 1500, 'resolution': 0.0091}]");
}

json_t *gg_sample_mixed_run(void) {
    json_t *run = gg_sample_run("'warnings': ['a rule matched nothing']");
    gg_sample_result(
        run, "pass",
        "'used': 0.43, 'fallback': {'Det': 2}, 'backward': {'Gemm': 'own'},"
        "'branches_followed': 7, 'warnings': ['zeros would pass'], 'notes': ['batch is 2'],"
        "'tensors': [{'name': 'grad/b', 'status': 'unjudged', 'message': 'drowned', 'used': 0}]");
    gg_sample_failure(run, "fail", "Gelu");
    static const char *const others[] = {"crash", "timeout", "unsupported", "skipped", "error"};
    for (int i = 0; i < GG_COUNT(others); i++)
        gg_sample_result(run, others[i],
                         gg_format(gg_test_arena(), "'status': '%s', 'message': 'cause of %s'",
                                   others[i], others[i]));
    gg_sample_result(run, "xfail", "'status': 'xfail', 'reason': 'ticket 5'");
    gg_sample_result(run, "xpass", "'status': 'xpass', 'reason': 'ticket 6'");
    return run;
}

static void make_odd(json_t *json) {
    if (json_is_string(json)) {
        json_t *odd = gg_json_text(GG_ODD_NAME);
        json_string_set(json, json_string_value(odd));
        json_decref(odd);
    }
    for (size_t i = 0; i < json_array_size(json); i++)
        make_odd(json_array_get(json, i));
    const char *key;
    json_t *value;
    json_object_foreach (json, key, value)
        if (!gg_equal(key, "status") && !gg_equal(key, "cells"))
            make_odd(value);
}

json_t *gg_sample_odd_run(void) {
    json_t *run = gg_sample_mixed_run(), *scaled = gg_sample_scaled(gg_sample_run(""), "");
    json_object_update_missing(gg_test_json(run, "results.1"), scaled);
    json_array_extend(gg_test_json(run, "results.1.tensors"), gg_test_json(scaled, "tensors"));
    make_odd(run);
    json_object_set_new(gg_test_json(run, "results.0.fallback"),
                        gg_test_text(run, "results.0.case"), json_integer(1));
    return run;
}

const char *gg_sample_report(const json_t *run, const char *file) {
    GG_ASSERT_OK(gg_reports_write(run, gg_test_folder()));
    return gg_test_read(file);
}

static gg_status write_console(FILE *file, const void *run) {
    gg_console_report(file, run, true);
    return GG_OK;
}

const char *gg_sample_console(const json_t *run) {
    GG_ASSERT_OK(gg_file_stream(gg_test_path("console"), write_console, run));
    return gg_test_read("console");
}

int gg_occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text += strlen(part))
        count++;
    return count;
}
