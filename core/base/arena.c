// A bump allocator over a list of blocks.
#include "core/base/arena.h"

#include "core/base/machine.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// AddressSanitizer sees an overrun only if each allocation is a block of its own.
#ifndef __has_feature
#define __has_feature(feature) 0 // NOLINT: Clang's way to say what GCC says with a macro
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
enum { BLOCK_BYTES = 0 };
#else
enum { BLOCK_BYTES = 8192 };
#endif

typedef struct gg_cleanup {
    struct gg_cleanup *next;
    void (*release)(void *);
    void *object;
    max_align_t block[];
} gg_cleanup;

static void (*on_exhaustion)(void) = abort;

void gg_arena_on_exhaustion(void (*give_up)(void)) {
    on_exhaustion = give_up;
}

static _Noreturn void out_of_memory(void) {
    on_exhaustion();
    abort();
}

static gg_cleanup *add_block(gg_arena *arena, size_t bytes) {
    gg_cleanup *cleanup = calloc(1, sizeof *cleanup + bytes);
    if (!cleanup)
        out_of_memory();
    gg_prefer_huge_pages(cleanup, bytes);
    cleanup->next = arena->cleanups;
    arena->cleanups = cleanup;
    return cleanup;
}

void *gg_arena_allocate(gg_arena *arena, int64_t count, size_t size) {
    size_t bytes, unit = _Alignof(max_align_t);
    if (count < 0 || __builtin_mul_overflow((size_t)count, size, &bytes) || bytes > SIZE_MAX / 2)
        out_of_memory();
    if (bytes + unit > BLOCK_BYTES / 4)
        return add_block(arena, bytes)->block;
    bytes = (bytes / unit + 1) * unit;
    if (bytes > arena->free_bytes) {
        arena->free_space = (char *)add_block(arena, BLOCK_BYTES)->block;
        arena->free_bytes = BLOCK_BYTES;
    }
    void *memory = arena->free_space;
    arena->free_space += bytes;
    arena->free_bytes -= bytes;
    return memory;
}

void *gg_arena_copy(gg_arena *arena, const void *items, int64_t count, size_t size) {
    void *copy = gg_arena_allocate(arena, count, size);
    return count ? memcpy(copy, items, (size_t)count * size) : copy;
}

// The capacity is the next power of two, so it need not be stored.
void *gg_arena_grow(gg_arena *arena, void *items, int64_t count, size_t size) {
    bool full = (count & (count - 1)) == 0;
    if (!full)
        return items;
    void *larger = gg_arena_allocate(arena, count ? 2 * count : 1, size);
    return count ? memcpy(larger, items, (size_t)count * size) : larger;
}

void gg_arena_defer(gg_arena *arena, void (*release)(void *), void *object) {
    gg_cleanup *cleanup = add_block(arena, 0);
    cleanup->release = release;
    cleanup->object = object;
}

static void free_child(void *child) {
    gg_arena_free(child);
}

gg_arena *gg_arena_child(gg_arena *parent) {
    gg_arena *child = GG_NEW(parent, gg_arena, 1);
    gg_arena_defer(parent, free_child, child);
    return child;
}

void gg_arena_free(gg_arena *arena) {
    for (gg_cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next)
        if (cleanup->release)
            cleanup->release(cleanup->object);
    for (gg_cleanup *cleanup = arena->cleanups, *next; cleanup; cleanup = next) {
        next = cleanup->next;
        free(cleanup);
    }
    *arena = (gg_arena){0};
}

char *gg_format_list(gg_arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = GG_NEW(arena, char, (int64_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *gg_format(gg_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = gg_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

char *gg_text_copy(gg_arena *arena, const char *text) {
    return text ? gg_arena_copy(arena, text, (int64_t)strlen(text) + 1, 1) : NULL;
}
