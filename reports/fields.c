// Reading the JSON of a run.
#include "reports/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

gg_outcome gg_outcome_of(const json_t *result) {
    const char *status = gg_field_text(result, "status");
    for (int outcome = 0; outcome < GG_OUTCOME_COUNT; outcome++)
        if (gg_equal(status, gg_outcome_name((gg_outcome)outcome)))
            return (gg_outcome)outcome;
    return GG_OUTCOME_ERROR;
}

const char *gg_field_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double gg_field_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

long long gg_field_integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

gg_strings gg_field_list(gg_arena *arena, const json_t *object, const char *key) {
    gg_strings texts = {0};
    const json_t *list = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        gg_strings_add(arena, &texts,
                       json_is_string(item) ? json_string_value(item)
                                            : gg_format(arena, "%lld", json_integer_value(item)));
    }
    return texts;
}

const char *gg_field_backend(gg_arena *arena, const json_t *result) {
    const char *name = gg_field_text(result, "backend"),
               *options = gg_field_text(result, "options");
    return *options ? gg_format(arena, "%s:%s", name, options) : name;
}

gg_failure gg_field_failure(gg_arena *arena, const json_t *result) {
    const json_t *how = json_object_get(result, "failure"),
                 *culprit = json_object_get(result, "culprit");
    gg_failure failure = {.culprits = gg_field_list(arena, how, "culprits"), .error = NAN};
    if (how || gg_outcome_of(result) != GG_OUTCOME_XFAIL)
        gg_strings_add(arena, &failure.statuses, gg_field_text(how ? how : result, "status"));
    if (!how && culprit)
        gg_strings_add(arena, &failure.culprits,
                       gg_format(arena, "%s %s", gg_field_text(culprit, "op"),
                                 gg_field_text(culprit, "phase")));
    if (json_object_get(how, "error"))
        failure.error =
            gg_field_number(how, "error") < 1e300 ? gg_field_number(how, "error") : INFINITY;
    return failure;
}

const char *gg_field_cause(gg_arena *arena, const json_t *result) {
    const json_t *culprit = json_object_get(result, "culprit");
    if (*gg_field_text(result, "cause"))
        return gg_field_text(result, "cause");
    if (culprit)
        return gg_format(arena, "%s %s", gg_field_text(culprit, "op"),
                         gg_field_text(culprit, "phase"));
    return gg_field_text(result, gg_outcome_of(result) == GG_OUTCOME_FAIL ? "case" : "message");
}

static int gravity(const json_t *tensor) {
    const char *status = gg_field_text(tensor, "status");
    return gg_equal(status, "fail") ? 2 : gg_equal(status, "unjudged");
}

static int worst_first(const void *left, const void *right) {
    const json_t *a = *(const json_t *const *)left, *b = *(const json_t *const *)right;
    if (gravity(a) != gravity(b))
        return gravity(b) - gravity(a);
    double excess = gg_field_number(a, "used") - gg_field_number(b, "used");
    if (excess != 0)
        return excess > 0 ? -1 : 1;
    return strcmp(gg_field_text(a, "name"), gg_field_text(b, "name"));
}

const json_t **gg_field_worst_tensors(gg_arena *arena, const json_t *result, int *count) {
    const json_t *list = json_object_get(result, "tensors");
    *count = (int)json_array_size(list);
    const json_t **tensors = GG_NEW(arena, const json_t *, *count);
    for (int i = 0; i < *count; i++)
        tensors[i] = json_array_get(list, (size_t)i);
    qsort(tensors, (size_t)*count, sizeof(json_t *), worst_first);
    return tensors;
}
