// A tensor's YAML.
#include "harness/load/case_yaml.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool parse_whole(const gg_dims *dims, const char *text, gg_dtype type, int64_t *value) {
    const gg_dim *dim = gg_dims_find(dims, text);
    bool yes = strcasecmp(text, "true") == 0;
    if (dim || yes || strcasecmp(text, "false") == 0) {
        *value = dim ? dim->size : yes;
        return true;
    }
    if (type != GG_UINT64 || strlen(text) < strlen("9223372036854775808"))
        return gg_yaml_parse_integer(text, value) &&
               !(text[0] == '-' && (*value == 0 || type == GG_UINT64));
    char *end;
    errno = 0;
    *value = (int64_t)strtoull(text, &end, 10);
    return end != text && !*end && !errno && text[0] != '-';
}

static gg_status read_number(const gg_dims *dims, const gg_yaml *node, double *value) {
    int64_t whole;
    if (node->text && parse_whole(dims, node->text, GG_INT64, &whole)) {
        *value = (double)whole;
        return GG_OK;
    }
    return gg_yaml_real(node, "a value", value);
}

static gg_status gather_leaves(const gg_yaml *node, const gg_shape *shape, int axis,
                               const gg_yaml ***next) {
    bool leaf = axis == shape->rank;
    GG_YAML_REQUIRE(node,
                    leaf ? node->kind == GG_YAML_SCALAR
                         : node->kind == GG_YAML_LIST && node->count == shape->dim[axis],
                    "these values do not form a tensor of shape %s", GG_SHAPE_TEXT(shape));
    if (leaf)
        *(*next)++ = node;
    for (int i = 0; !leaf && i < node->count; i++)
        GG_TRY(gather_leaves(node->items[i], shape, axis + 1, next));
    return GG_OK;
}

// Whole numbers stay integers, so that all 64 bits of them arrive.
static gg_status read_values(gg_arena *arena, const gg_yaml *node, const gg_dims *dims,
                             gg_source *source) {
    gg_shape shape = {0};
    for (const gg_yaml *at = node; at && at->kind == GG_YAML_LIST;
         at = at->count ? at->items[0] : NULL)
        GG_YAML_TRY(node, gg_shape_append(&shape, at->count));
    const gg_yaml **leaves = GG_NEW(arena, const gg_yaml *, node->weight), **next = leaves;
    GG_TRY(gather_leaves(node, &shape, 0, &next));
    gg_tensor *data;
    GG_TRY(gg_tensor_create_in(arena, source->type == GG_UINT64 ? GG_UINT64 : GG_INT64, &shape,
                               &data));
    for (int64_t i = 0; i < data->count && data->type != GG_FLOAT64; i++)
        if (!parse_whole(dims, leaves[i]->text, data->type, &data->integer[i]))
            data->type = GG_FLOAT64;
    for (int64_t i = 0; i < data->count && data->type == GG_FLOAT64; i++)
        GG_TRY(read_number(dims, leaves[i], &data->real[i]));
    source->data = data;
    return GG_OK;
}

static gg_status read_pair(const gg_yaml *pair, const gg_dims *dims, gg_source *source) {
    bool normal = source->fill == GG_FILL_NORMAL;
    GG_YAML_REQUIRE(pair, pair->kind == GG_YAML_LIST && pair->count == 2, "this fill takes %s",
                    normal ? "[mean, deviation]" : "[low, high]");
    if (source->fill == GG_FILL_INTEGERS || source->fill == GG_FILL_DISTINCT) {
        GG_TRY(gg_dims_integer(dims, pair->items[0], "the low end", &source->lowest));
        GG_TRY(gg_dims_integer(dims, pair->items[1], "the high end", &source->highest));
        GG_YAML_REQUIRE(pair, source->lowest <= source->highest,
                        "the low end is above the high end");
        return GG_OK;
    }
    GG_TRY(read_number(dims, pair->items[0], &source->first));
    GG_TRY(read_number(dims, pair->items[1], &source->second));
    GG_YAML_REQUIRE(pair, isfinite(source->first) && isfinite(source->second),
                    "both numbers must be finite");
    GG_YAML_REQUIRE(pair, source->second >= (normal ? 0 : source->first), "%s",
                    normal ? "the deviation is negative" : "the low end is above the high end");
    return GG_OK;
}

// A named fill, or a constant. A dimension hides a fill of the same name.
static gg_status read_word(gg_arena *arena, const gg_yaml *word, const gg_dims *dims,
                           gg_source *source) {
    gg_suggestion nearest = {.word = word->text};
    source->named = gg_dims_find(dims, word->text) ? NULL : gg_named_fill_find(&nearest);
    if (source->named)
        source->fill = GG_FILL_NAMED;
    else if (read_values(arena, word, dims, source) != GG_OK)
        return GG_FAIL(GG_INVALID, "%s: the fill '%s' is no number and no named fill%s",
                       gg_yaml_place(arena, word), word->text, gg_suggestion_text(&nearest));
    return GG_OK;
}

static gg_status read_arguments(const gg_yaml *pair, const gg_dims *dims, gg_source *source) {
    GG_YAML_REQUIRE(pair, pair->kind == GG_YAML_LIST && pair->count == 2,
                    "this fill takes a list of two integers");
    source->fill = GG_FILL_NAMED;
    source->has_arguments = true;
    for (int i = 0; i < 2; i++)
        GG_TRY(gg_dims_integer(dims, pair->items[i], "an argument", &source->arguments[i]));
    return GG_OK;
}

static gg_status read_fill(gg_arena *arena, const gg_yaml *fill, const gg_dims *dims,
                           gg_source *source) {
    static const char *const names[] = {
        [GG_FILL_NORMAL] = "normal",     [GG_FILL_UNIFORM] = "uniform",
        [GG_FILL_CHOICE] = "choice",     [GG_FILL_INTEGERS] = "integers",
        [GG_FILL_DISTINCT] = "distinct",
    };
    source->fill = gg_equal(fill->text, "mask") ? GG_FILL_MASK : GG_FILL_CHOICE;
    if (source->fill == GG_FILL_MASK)
        return GG_OK;
    if (fill->kind == GG_YAML_SCALAR)
        return read_word(arena, fill, dims, source);
    GG_TRY(gg_yaml_check_keys(fill, "a fill that is not a number",
                              "normal uniform integers choice distinct band nan_padding"));
    GG_YAML_REQUIRE(fill, fill->count == 1, "a fill has exactly one key");
    source->named = gg_named_fill_find(&(gg_suggestion){.word = fill->keys[0]->text});
    if (source->named)
        return read_arguments(fill->items[0], dims, source);
    for (int kind = 0; kind < GG_COUNT(names); kind++)
        if (gg_equal(names[kind], fill->keys[0]->text))
            source->fill = (gg_fill_kind)kind;
    if (source->fill != GG_FILL_CHOICE)
        return read_pair(fill->items[0], dims, source);
    GG_TRY(read_values(arena, fill->items[0], dims, source));
    GG_YAML_REQUIRE(fill, source->data->count, "there is nothing to choose from");
    return GG_OK;
}

static gg_status read_shape(const gg_yaml *list, const gg_dims *dims, gg_shape *shape) {
    GG_YAML_REQUIRE(list, list->kind == GG_YAML_LIST, "a shape is a list, such as [2, 3]");
    for (int i = 0; i < list->count; i++) {
        int64_t size;
        GG_TRY(gg_dims_integer(dims, list->items[i], "a size", &size));
        GG_YAML_TRY(list, gg_shape_append(shape, size));
    }
    GG_YAML_TRY(list, gg_shape_check(shape));
    return GG_OK;
}

gg_status gg_source_read(gg_arena *arena, const gg_yaml *yaml, const char *name,
                         const gg_dims *dims, gg_source *source) {
    *source = (gg_source){.name = name, .place = gg_yaml_place(arena, yaml)};
    GG_TRY(gg_yaml_check_keys(yaml, "a tensor",
                              "shape dtype fill values file convert divide normalize"));
    const gg_yaml *fill = gg_yaml_get(yaml, "fill"), *values = gg_yaml_get(yaml, "values"),
                  *file = gg_yaml_get(yaml, "file"), *list = gg_yaml_get(yaml, "shape");
    GG_YAML_REQUIRE(yaml, !!fill + !!values + !!file <= 1,
                    "a tensor has only one of `fill`, `values` and `file`");
    GG_YAML_REQUIRE(yaml, file || !(gg_yaml_get(yaml, "divide") || gg_yaml_get(yaml, "normalize")),
                    "`divide` and `normalize` are only for a `file`");
    GG_TRY(gg_yaml_flag(gg_yaml_get(yaml, "convert"), "convert", &source->convert));
    GG_TRY(gg_yaml_dtype(gg_yaml_get(yaml, "dtype"), &source->type));
    if (fill)
        GG_TRY(read_fill(arena, fill, dims, source));
    if (values || file) {
        GG_TRY(values ? read_values(arena, values, dims, source)
                      : gg_source_read_file(arena, yaml, source));
        source->fill = GG_FILL_DATA;
    }
    gg_shape shape = {0};
    if (list)
        GG_TRY(read_shape(list, dims, &shape));
    if (source->fill == GG_FILL_DATA) {
        source->has_shape = true;
        source->shape = source->data->shape;
    }
    if (list)
        GG_TRY(gg_source_set_shape(arena, source, &shape));
    return source->type ? gg_source_set_type(source, source->type) : GG_OK;
}
