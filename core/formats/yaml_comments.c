// libyaml drops comments. But it says where each scalar is, and any other # begins one.
#include "core/formats/yaml.h"

#include <string.h>
#include <yaml.h>

static void blank_out(char **lines, int count, yaml_mark_t start, yaml_mark_t end) {
    for (size_t line = start.line; line <= end.line && line < (size_t)count; line++) {
        size_t column = 0;
        for (char *c = lines[line]; *c && (line < end.line || column < end.column); c++) {
            column += (c[1] & 0xC0) != 0x80;
            *c = *c == '#' ? ' ' : *c;
        }
    }
}

gg_status gg_yaml_comments(gg_arena *arena, const char *path, gg_strings *comments) {
    gg_bytes text;
    yaml_parser_t parser;
    GG_TRY(gg_file_read(arena, path, &text));
    char **lines = NULL, *rest = gg_format(arena, "%.*s", (int)text.size, (const char *)text.data);
    int count = 0;
    while (rest)
        GG_PUSH(arena, lines, count, strsep(&rest, "\n"));
    if (!yaml_parser_initialize(&parser))
        return GG_FAIL(GG_SYSTEM, "out of memory");
    yaml_parser_set_input_string(&parser, text.data, text.size);
    for (yaml_token_t token; yaml_parser_scan(&parser, &token) && token.type != YAML_NO_TOKEN;
         yaml_token_delete(&token))
        if (token.type == YAML_SCALAR_TOKEN)
            blank_out(lines, count, token.start_mark, token.end_mark);
    yaml_parser_delete(&parser);
    *comments = (gg_strings){GG_NEW(arena, const char *, count + 1), count + 1};
    for (int i = 0; i < count; i++) {
        lines[i][strcspn(lines[i], "\r")] = '\0';
        comments->items[i + 1] = strchr(lines[i], '#');
    }
    return GG_OK;
}
