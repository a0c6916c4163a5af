// Short names of backends.
#include "core/result/result.h"

#include <ctype.h>
#include <string.h>

// A value may be a command with several paths, or a fraction.
static const char *without_folders(gg_arena *arena, char *value) {
    gg_strings words = {0};
    for (char *word; (word = strsep(&value, " "));) {
        for (size_t length = strlen(word); length > 1 && word[length - 1] == '/'; length--)
            word[length - 1] = '\0';
        const char *slash = isdigit((unsigned char)*word) ? NULL : strrchr(word, '/');
        gg_strings_add(arena, &words, slash && slash[1] ? slash + 1 : word);
    }
    return gg_strings_join(arena, &words, " ");
}

const char *gg_backend_label(gg_arena *arena, const gg_backend_identity *backend,
                             gg_label_form form) {
    gg_strings kept = {0};
    bool is_place = false;
    char *rest = backend->options[0] ? gg_format(arena, "%s", backend->options) : NULL;
    for (char *piece; (piece = strsep(&rest, ","));) {
        char *equals = strchr(piece, '='), *value = equals ? equals + 1 : piece;
        if (equals)
            is_place = gg_starts_with(piece, "python=") || gg_starts_with(piece, "lib=");
        if (!is_place || form != GG_LABEL_SHORT)
            gg_strings_add(arena, &kept,
                           form == GG_LABEL_WHOLE
                               ? piece
                               : gg_format(arena, "%.*s%s", (int)(value - piece), piece,
                                           without_folders(arena, value)));
    }
    return gg_format(arena, "%s%s%s", backend->name, kept.count ? ":" : "",
                     gg_strings_join(arena, &kept, ","));
}

const char *gg_backend_label_among(gg_arena *arena, const gg_backend_identity *backend,
                                   const gg_backend_identity *all, int count) {
    for (gg_label_form form = GG_LABEL_SHORT;; form++) {
        const char *label = gg_backend_label(arena, backend, form);
        bool is_taken = false;
        for (int i = 0; i < count && form != GG_LABEL_WHOLE; i++)
            is_taken |= !gg_equal(all[i].options, backend->options) &&
                        gg_equal(gg_backend_label(arena, &all[i], form), label);
        if (!is_taken)
            return label;
    }
}
