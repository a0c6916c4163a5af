// index.html: the page in page/, with the run inside it as JSON for its scripts, and as the
// console's text for viewers that run none.
#include "reports/writers.h"

#include "reports/describe.h"
#include "reports/reports.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <zlib.h>

extern const unsigned char gg_page[];

// These keep 20,000 results under 10 MB.
enum {
    PLAIN_BYTES = 2 << 20, // more JSON than this is compressed
    TENSORS_KEPT = 80000,  // shared evenly among the results, if there are more
    FAILURES_KEPT_WHOLE = 100,
    PICTURES_KEPT = 300,
    DIGITS = 6,
};

static json_t *page_result(const json_t *result, int most_tensors) {
    gg_arena arena = {0};
    int count;
    const json_t **tensors = gg_field_worst_tensors(&arena, result, &count);
    json_t *copy = json_copy((json_t *)result), *kept = json_array();
    for (int i = 0; i < count; i++)
        if (i < most_tensors || gg_equal(gg_field_text(tensors[i], "status"), "unjudged"))
            json_array_append(kept, (json_t *)tensors[i]);
    json_object_set_new(copy, "tensors", kept);
    int left_out = count - (int)json_array_size(kept);
    if (left_out)
        json_object_set_new(copy, "tensors_left_out", json_integer(left_out));
    // JavaScript's numbers cannot hold every seed.
    json_object_set_new(copy, "seed", json_sprintf("%lld", gg_field_integer(result, "seed")));
    gg_arena_free(&arena);
    return copy;
}

// The first failure of each cause keeps its pictures, since the page opens on those. So do the
// first results that have any. The others keep only their pattern.
static void limit_pictures(const gg_digest *digest, json_t *results) {
    for (int i = 0, kept = 0; i < digest->all.count; i++) {
        json_t *result = json_array_get(results, (size_t)i);
        bool keeps = !json_object_get(result, "error_map") || ++kept <= PICTURES_KEPT;
        for (int k = 0; !keeps && k < MIN(digest->causes.count, PICTURES_KEPT); k++)
            keeps = digest->causes.items[k]->results[0] == digest->all.results[i];
        if (!keeps) {
            const json_t *map = json_object_get(result, "error_map");
            json_object_set_new(result, "error_map",
                                json_pack("{sO* sO*}", "name", json_object_get(map, "name"),
                                          "pattern", json_object_get(map, "pattern")));
            json_object_del(result, "node_errors");
        }
    }
}

static json_t *causes_json(const gg_map *positions, gg_arena *arena, const gg_bundles *causes,
                           const char *heading) {
    json_t *list = json_array();
    for (int i = 0; i < causes->count; i++) {
        const gg_bundle *cause = causes->items[i];
        json_t *members = json_array();
        for (int k = 0; k < cause->count; k++)
            json_array_append_new(
                members, json_integer(*(const int *)gg_map_get(
                             positions, gg_format(arena, "%p", (void *)cause->results[k]))));
        json_array_append_new(
            list, json_pack("{ss so so}", "heading",
                            heading ? heading : gg_cause_kind_title(cause->kind), "name",
                            gg_json_text(heading ? cause->key : cause->title), "results", members));
    }
    return list;
}

// What the other reports work out too, so that the page cannot come to another view.
static json_t *digest_json(const gg_digest *digest) {
    gg_arena *arena = digest->arena;
    gg_map positions = {0};
    json_t *labels = json_object(), *absent = json_array();
    for (int i = 0; i < digest->all.count; i++) {
        const json_t *result = digest->all.results[i];
        gg_map_put(arena, &positions, gg_format(arena, "%p", (void *)result),
                   gg_arena_copy(arena, &i, 1, sizeof i));
        json_object_set_new(labels, gg_field_backend(arena, result),
                            gg_json_text(gg_digest_label(digest, result)));
    }
    for (int i = 0; i < digest->absent.count; i++)
        json_array_append_new(absent, gg_json_text(digest->absent.items[i]->key));
    json_t *causes = causes_json(&positions, arena, &digest->causes, NULL),
           *errors =
               causes_json(&positions, arena, &digest->errors, "Cases that could not be read");
    json_array_extend(causes, errors);
    json_decref(errors);
    return json_pack("{so so so so}", "causes", causes, "labels", labels, "absent", absent,
                     "nothing_judged", gg_json_text(gg_describe_nothing_judged(digest)));
}

static json_t *page_run(const gg_digest *digest) {
    size_t tensors = 0;
    for (int i = 0; i < digest->all.count; i++)
        tensors += json_array_size(json_object_get(digest->all.results[i], "tensors"));
    json_t *run = json_copy((json_t *)digest->run), *results = json_array();
    for (int i = 0, failures = 0; i < digest->all.count; i++) {
        const json_t *result = digest->all.results[i];
        bool whole = tensors <= TENSORS_KEPT || (gg_outcome_is_failure(gg_outcome_of(result)) &&
                                                 ++failures <= FAILURES_KEPT_WHOLE);
        int most = whole ? TENSORS_KEPT : MAX(1, TENSORS_KEPT / digest->all.count);
        json_array_append_new(results, page_result(result, most));
    }
    limit_pictures(digest, results);
    json_object_set_new(run, "results", results);
    json_object_set_new(run, "digest", digest_json(digest));
    return run;
}

static void put_base64(FILE *file, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t start = 0; start < size; start += 3) {
        uint32_t group = 0;
        for (size_t i = start; i < start + 3; i++)
            group = group << 8 | (i < size ? bytes[i] : 0);
        for (size_t i = 0; i < 4; i++)
            fputc(start + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=', file);
    }
}

static gg_status put_compressed(FILE *file, gg_arena *arena, const char *json) {
    uLongf size = compressBound(strlen(json));
    uint8_t *bytes = gg_arena_allocate(arena, 1, size);
    if (compress(bytes, &size, (const Bytef *)json, strlen(json)) != Z_OK)
        return GG_FAIL(GG_SYSTEM, "out of memory");
    put_base64(file, bytes, size);
    return GG_OK;
}

static gg_status put_data(FILE *file, const gg_digest *digest) {
    json_t *run = page_run(digest);
    char *json = json_dumps(run, JSON_COMPACT | JSON_REAL_PRECISION(DIGITS));
    json_decref(run);
    if (!json)
        return GG_FAIL(GG_SYSTEM, "out of memory");
    gg_arena_defer(digest->arena, free, json);
    if (strlen(json) > PLAIN_BYTES)
        return put_compressed(file, digest->arena, json);
    // Both "</script" and "<!--" change where a browser thinks that the element ends.
    for (; *json; json++)
        if (*json == '<')
            fputs("\\u003c", file);
        else
            fputc(*json, file);
    return GG_OK;
}

// Writes the page up to a marker, and returns what follows it.
static const char *put_until(FILE *file, const char *page, const char *marker) {
    const char *found = strstr(page, marker);
    fwrite(page, 1, (size_t)(found - page), file);
    return found + strlen(marker);
}

gg_status gg_write_html(FILE *file, const void *context) {
    const char *rest = put_until(file, (const char *)gg_page, "@TEXT@");
    gg_write_markup_text(file, gg_text_of(context, (gg_text_style){.with_errors = true}));
    rest = put_until(file, rest, "@DATA@");
    GG_TRY(put_data(file, context));
    fputs(rest, file);
    return GG_OK;
}
