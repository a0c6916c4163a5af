// The .npy format: a magic string, a version, a Python dictionary as text, then the elements.
#include "core/formats/npy.h"

#include "core/base/file_kind.h"
#include "core/tensor/codec.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_SIZE = 6, HEADER_ALIGNMENT = 64 };

static const char *const codes[GG_DTYPE_COUNT] = {
    [GG_FLOAT64] = "f8", [GG_FLOAT32] = "f4", [GG_FLOAT16] = "f2", [GG_BOOL] = "b1",
    [GG_INT8] = "i1",    [GG_INT16] = "i2",   [GG_INT32] = "i4",   [GG_INT64] = "i8",
    [GG_UINT8] = "u1",   [GG_UINT16] = "u2",  [GG_UINT32] = "u4",  [GG_UINT64] = "u8",
};

typedef struct {
    gg_dtype type;
    gg_shape shape;
    bool big_endian, fortran_order;
} layout;

// The text after "'key':", or "".
static const char *field(const char *header, const char *key) {
    const char *found = strstr(header, key);
    found = found ? strchr(found, ':') : NULL;
    return found ? found + 1 + strspn(found + 1, " ") : "";
}

static gg_status parse_type(const char *text, layout *array) {
    GG_REQUIRE(*text == '\'' || *text == '"', "only plain arrays of numbers can be read");
    text++;
    array->big_endian = *text == '>';
    text += *text && strchr("<>|=", *text);
    GG_REQUIRE(*text != 'O', "it holds pickled Python objects, not numbers");
    int length = (int)strcspn(text, "'\"");
    for (int type = 0; type < GG_DTYPE_COUNT; type++)
        if (codes[type] && length == 2 && gg_starts_with(text, codes[type]))
            array->type = (gg_dtype)type;
    GG_REQUIRE(array->type, "the element type '%.*s' is out of scope", length, text);
    return GG_OK;
}

static gg_status parse_header(const char *header, layout *array) {
    GG_TRY(parse_type(field(header, "descr"), array));
    const char *order = field(header, "fortran_order"), *next = field(header, "shape");
    array->fortran_order = gg_starts_with(order, "True");
    GG_REQUIRE((array->fortran_order || gg_starts_with(order, "False")) && *next++ == '(',
               "its header is damaged");
    while (*(next += strspn(next, " ,L")) != ')') {
        char *end;
        errno = 0;
        GG_TRY(gg_shape_append(&array->shape, strtoll(next, &end, 10)));
        GG_REQUIRE(end != next && !errno, "the shape in its header is damaged");
        next = end;
    }
    return gg_shape_check(&array->shape);
}

static int64_t fortran_position(const gg_shape *shape, int64_t position) {
    gg_shape index = gg_shape_locate(shape, position);
    int64_t stored = 0;
    for (int axis = shape->rank - 1; axis >= 0; axis--)
        stored = stored * shape->dim[axis] + index.dim[axis];
    return stored;
}

static gg_status parse(gg_arena *arena, gg_bytes file, gg_tensor **tensor) {
    GG_REQUIRE(file.size, "the file is empty");
    GG_REQUIRE(gg_bytes_start_with(file, magic), "not a .npy file%s%s",
               gg_file_kind(file) ? " but " : "", gg_file_kind(file) ? gg_file_kind(file) : "");
    GG_REQUIRE(file.size >= 12, "cut short in its header");
    int version = file.data[MAGIC_SIZE];
    GG_REQUIRE(version >= 1 && version <= 3, "version %d of the .npy format is unknown", version);
    size_t length = 0, start = version == 1 ? 10 : 12;
    memcpy(&length, file.data + 8, start - 8);
    GG_REQUIRE(length <= file.size - start && length <= INT32_MAX, "cut short in its header");
    layout array = {0};
    GG_TRY(parse_header(gg_format(arena, "%.*s", (int)length, file.data + start), &array));

    const uint8_t *data = file.data + start + length;
    size_t size = (size_t)gg_dtype_bytes(array.type), held = file.size - start - length;
    size_t needed = (size_t)gg_shape_count(&array.shape) * size;
    GG_REQUIRE(held == needed, "%s%s needs %zu bytes, but it holds %zu",
               held < needed ? "cut short: " : "", gg_type_text(arena, array.type, &array.shape),
               needed, held);
    GG_TRY(gg_tensor_create_in(arena, array.type, &array.shape, tensor));
    for (int64_t i = 0; i < (*tensor)->count; i++) {
        uint64_t bits = 0;
        int64_t stored = array.fortran_order ? fortran_position(&array.shape, i) : i;
        memcpy(&bits, data + (size_t)stored * size, size);
        if (array.big_endian)
            bits = __builtin_bswap64(bits) >> (64 - 8 * size);
        (*tensor)->elements[i] = gg_decode(array.type, array.type == GG_BOOL ? bits != 0 : bits);
    }
    return GG_OK;
}

gg_status gg_npy_read(gg_arena *arena, const char *path, gg_tensor **tensor) {
    gg_bytes file;
    GG_TRY(gg_file_read(arena, path, &file));
    GG_TRY_AT(parse(arena, file, tensor), "%s", path);
    return GG_OK;
}

static gg_status write_array(FILE *file, const void *context) {
    const gg_tensor *tensor = context;
    gg_dtype type = codes[tensor->type]                          ? tensor->type
                    : gg_is_floating(tensor->type)               ? GG_FLOAT32
                    : gg_dtype_describe(tensor->type)->is_signed ? GG_INT8
                                                                 : GG_UINT8;
    size_t size = (size_t)gg_dtype_bytes(type);
    gg_arena arena = {0};
    const char *sizes = "";
    for (int i = 0; i < tensor->shape.rank; i++)
        sizes = gg_format(&arena, "%s%" PRId64 ",", sizes, tensor->shape.dim[i]);
    const char *header =
        gg_format(&arena, "{'descr': '%c%s', 'fortran_order': False, 'shape': (%s)}",
                  size == 1 ? '|' : '<', codes[type], sizes);
    int length =
        ((int)strlen(header) + 10) / HEADER_ALIGNMENT * HEADER_ALIGNMENT + HEADER_ALIGNMENT - 10;
    fprintf(file, "%s%c%c%c%c%-*s\n", magic, 1, 0, length & 255, length >> 8, length - 1, header);

    void *bytes = gg_arena_allocate(&arena, tensor->count, size);
    gg_encode_each(type, tensor->elements, tensor->count, bytes);
    fwrite(bytes, size, (size_t)tensor->count, file);
    gg_arena_free(&arena);
    return GG_OK;
}

gg_status gg_npy_write(const char *path, const gg_tensor *tensor) {
    gg_arena arena = {0};
    gg_status status = gg_tensors_widen(&arena, (gg_tensor **)&tensor, 1);
    if (status == GG_OK)
        status = gg_file_stream(path, write_array, tensor);
    gg_arena_free(&arena);
    return status;
}
