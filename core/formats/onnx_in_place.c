// Unpacking a model without copying its weights, which protobuf-c would do. It is given a copy in
// which the raw data of each initializer is only the place and size of the real one.
#include "core/formats/onnx_wire.h"

#include <string.h>

enum { VARINT = 0, EIGHT_BYTES = 1, SIZED = 2, FOUR_BYTES = 5, SIZE_BYTES = 5 };

// ModelProto.graph, GraphProto.initializer, TensorProto.raw_data
static const uint64_t path[] = {7, 5, 9};

typedef struct {
    uint8_t *data; // NULL while it is only measured
    size_t size;
} copy;

static void put(copy *to, const void *data, size_t size) {
    if (to->data)
        memcpy(to->data + to->size, data, size);
    to->size += size;
}

static bool skip(gg_bytes *rest, uint64_t size) {
    if (size > rest->size)
        return false;
    *rest = (gg_bytes){rest->data + size, rest->size - size};
    return true;
}

static bool take_varint(gg_bytes *rest, uint64_t *number) {
    *number = 0;
    for (int shift = 0; shift < 64 && skip(rest, 1); shift += 7) {
        *number |= (uint64_t)(rest->data[-1] & 127) << shift;
        if (rest->data[-1] < 128)
            return true;
    }
    return false;
}

// The size goes in front once it is known, so it has a fixed width.
static void put_size(copy *to, size_t start) {
    for (size_t i = 0, size = to->size - start; to->data && i < SIZE_BYTES; i++, size >>= 7)
        to->data[start - SIZE_BYTES + i] = (uint8_t)((size & 127) | (i + 1 < SIZE_BYTES ? 128 : 0));
}

// False if the bytes are no message.
static bool copy_message(gg_bytes rest, int depth, copy *to) {
    while (rest.size) {
        const uint8_t *field = rest.data;
        uint64_t tag, number = 0;
        if (!take_varint(&rest, &tag))
            return false;
        size_t tag_size = (size_t)(rest.data - field);
        int kind = tag & 7;
        if (kind == VARINT || kind == SIZED ? !take_varint(&rest, &number)
                                            : kind != EIGHT_BYTES && kind != FOUR_BYTES)
            return false;
        gg_bytes content = {rest.data, kind == SIZED         ? number
                                       : kind == EIGHT_BYTES ? 8
                                       : kind == FOUR_BYTES  ? 4
                                                             : 0};
        if (!skip(&rest, content.size))
            return false;
        if (kind != SIZED || tag >> 3 != path[depth]) {
            put(to, field, (size_t)(rest.data - field));
            continue;
        }
        put(to, field, tag_size);
        size_t start = to->size += SIZE_BYTES;
        if (depth + 1 == GG_COUNT(path))
            put(to, &content, sizeof content);
        else if (!copy_message(content, depth + 1, to))
            return false;
        put_size(to, start);
    }
    return true;
}

gg_status gg_wire_unpack_model(gg_arena *arena, gg_bytes bytes, Pb__Model **message) {
    GG_TRY(gg_wire_check(bytes));
    copy light = {0};
    GG_REQUIRE(copy_message(bytes, 0, &light), GG_WIRE_DAMAGED, bytes.size);
    light = (copy){.data = gg_arena_allocate(arena, 1, light.size)};
    copy_message(bytes, 0, &light);
    GG_TRY(gg_wire_unpack_as(arena, &pb__model__descriptor, (gg_bytes){light.data, light.size},
                             bytes.size, message));
    const Pb__Graph *graph = (*message)->graph;
    for (size_t i = 0; graph && i < graph->n_initializer; i++) {
        ProtobufCBinaryData *raw = &graph->initializer[i]->raw_data;
        gg_bytes place = {0};
        if (raw->len == sizeof place)
            memcpy(&place, raw->data, sizeof place);
        *raw = (ProtobufCBinaryData){place.size, (uint8_t *)place.data};
    }
    return GG_OK;
}
