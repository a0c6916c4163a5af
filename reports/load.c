// Reads a results file back, and refuses one that is damaged.
#include "reports/merge.h"

#include "reports/fields.h"
#include "reports/json.h"

typedef enum { TEXT, INTEGER, NUMBER, OBJECT, LIST } kind;

typedef struct {
    const char *key;
    kind kind;
    bool required;
} field;

static const field run_fields[] = {
    {"results", LIST, true}, {"backends", LIST},
    {"warnings", LIST},      {"runs", LIST},
    {"shard", OBJECT},       {"seconds", NUMBER},
    {"command", TEXT},       {"incomplete", TEXT},
    {"fuzz", OBJECT},        {0},
};
static const field result_fields[] = {
    {"case", TEXT, true},
    {"backend", TEXT, true},
    {"dtype", TEXT, true},
    {"seed", INTEGER, true},
    {"status", TEXT, true},
    {"options", TEXT},
    {"message", TEXT},
    {"tensors", LIST},
    {"culprit", OBJECT},
    {"fallback", OBJECT},
    {"backward", OBJECT},
    {"warnings", LIST},
    {"notes", LIST},
    {"seconds", NUMBER},
    {"used", NUMBER},
    {"failure", OBJECT},
    {0},
};
static const field tensor_fields[] = {
    {"name", TEXT, true}, {"status", TEXT, true}, {"rtol", NUMBER},
    {"atol", NUMBER},     {"used", NUMBER},       {0},
};
static const field shard_fields[] = {
    {"index", INTEGER, true},
    {"count", INTEGER, true},
    {"plan", TEXT, true},
    {"positions", LIST, true},
    {0},
};

static gg_status check_fields(const json_t *object, const field *fields) {
    static const char *const names[] = {"a text", "an integer", "a number", "an object", "a list"};
    GG_REQUIRE(json_is_object(object), "it is not an object");
    for (const field *f = fields; f->key; f++) {
        const json_t *value = json_object_get(object, f->key);
        bool is[] = {json_is_string(value), json_is_integer(value), json_is_number(value),
                     json_is_object(value), json_is_array(value)};
        GG_REQUIRE(value || !f->required, "`%s` is missing", f->key);
        GG_REQUIRE(!value || is[f->kind], "`%s` is not %s", f->key, names[f->kind]);
    }
    return GG_OK;
}

static gg_status check_result(json_t *result) {
    if (json_is_null(json_object_get(result, "culprit")))
        json_object_del(result, "culprit");
    GG_TRY(check_fields(result, result_fields));
    const char *status = gg_field_text(result, "status");
    GG_REQUIRE(gg_equal(status, gg_outcome_name(gg_outcome_of(result))), "'%s' is not a status",
               status);
    const json_t *tensors = json_object_get(result, "tensors");
    for (size_t i = 0; i < json_array_size(tensors); i++)
        GG_TRY_AT(check_fields(json_array_get(tensors, i), tensor_fields), "tensor %zu", i + 1);
    return GG_OK;
}

static gg_status check_shard(const json_t *shard, size_t results) {
    GG_TRY(check_fields(shard, shard_fields));
    long long index = gg_field_integer(shard, "index"), count = gg_field_integer(shard, "count");
    GG_REQUIRE(index >= 1 && index <= count && count <= GG_MOST_SHARDS,
               "there is no shard %lld/%lld", index, count);
    size_t positions = json_array_size(json_object_get(shard, "positions"));
    GG_REQUIRE(positions == results, "it ran %zu results, but the file has %zu", positions,
               results);
    return GG_OK;
}

static gg_status check_run(const json_t *run) {
    const json_t *format = json_object_get(run, "format"),
                 *results = json_object_get(run, "results");
    GG_REQUIRE(json_integer_value(format) >= 1, "not a results file: it has no `format` number");
    GG_REQUIRE(json_integer_value(format) <= GG_RESULTS_FORMAT,
               "it has format %lld, and this gradgate reads format %d; use a newer gradgate",
               json_integer_value(format), GG_RESULTS_FORMAT);
    GG_TRY(check_fields(run, run_fields));
    for (size_t i = 0; i < json_array_size(results); i++)
        GG_TRY_AT(check_result(json_array_get(results, i)), "result %zu", i + 1);
    if (json_object_get(run, "shard"))
        GG_TRY_AT(check_shard(json_object_get(run, "shard"), json_array_size(results)), "shard");
    return GG_OK;
}

gg_status gg_run_load(gg_arena *arena, const char *path, json_t **run) {
    GG_TRY(gg_json_load(arena, path, run));
    GG_TRY_AT(check_run(*run), "%s", path);
    return GG_OK;
}

gg_status gg_run_of_results(gg_arena *arena, const char *const *results, size_t count,
                            const char *command, json_t **run) {
    *run = gg_run_json(arena, &(gg_run_summary){.command = command});
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        json_error_t error;
        json_t *result = json_loads(results[i], 0, &error);
        GG_REQUIRE(result, "result %zu is not JSON: %s", i, error.text);
        seconds += json_number_value(json_object_get(result, "seconds"));
        json_array_append_new(json_object_get(*run, "results"), result);
    }
    json_object_set_new(*run, "seconds", json_real(seconds));
    return check_run(*run);
}
