// How the reports spell texts and numbers.
#include "reports/spell.h"

#include "core/base/utf8.h"
#include "reports/reports.h"

#include <math.h>
#include <string.h>

static const double json_infinity = 1e300;

static bool continues(char byte) {
    return (byte & 0xC0) == 0x80;
}

static const char *spell(gg_arena *arena, const char *text, bool with_controls) {
    char *spelled = GG_NEW(arena, char, 4 * (int64_t)strlen(text) + 1), *end = spelled;
    while (*text) {
        uint32_t code;
        int length = gg_utf8_decode(text, &code);
        if (length && (with_controls || !gg_utf8_is_control(code)))
            end = mempcpy(end, text, (size_t)length);
        else if (length > 1)
            end += snprintf(end, 7, "\\u%04x", code & 0xFFFF);
        else
            end += snprintf(end, 5, "\\x%02x", (unsigned char)*text);
        text += length ? length : 1;
    }
    return spelled;
}

const char *gg_spell_valid(gg_arena *arena, const char *text) {
    return spell(arena, text, true);
}

const char *gg_spell_line(gg_arena *arena, const char *text) {
    return spell(arena, text, false);
}

// Past ASCII. A server trims these too.
static bool is_space(uint32_t code) {
    return code == 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200A) || code == 0x202F ||
           code == 0x205F || code == 0x3000;
}

const char *gg_spell_for_log(gg_arena *arena, const char *line) {
    char *spelled = GG_NEW(arena, char, 4 * (int64_t)strlen(line) + 1), *end = spelled;
    const char *first = line;
    for (uint32_t code = 0; *first == ' ' || (gg_utf8_decode(first, &code) > 1 && is_space(code));)
        first += *first == ' ' ? 1 : gg_utf8_decode(first, &code);
    for (const char *c = line; *c; c++)
        if ((c == first && gg_starts_with(c, "::")) || gg_starts_with(c, "##[") ||
            gg_starts_with(c, "##vso[") || gg_starts_with(c, "##teamcity["))
            end += snprintf(end, 5, "\\x%02x", (unsigned char)*c);
        else
            *end++ = *c;
    return spelled;
}

int gg_spell_width(const char *text) {
    int width = 0;
    for (; *text; text++)
        width += !continues(*text);
    return width;
}

const char *gg_spell_clipped(gg_arena *arena, const char *text, int width) {
    if (gg_spell_width(text) <= width)
        return text;
    const char *end = text;
    for (int kept = 0; kept < width - 3; kept++)
        do
            end++;
        while (continues(*end));
    return gg_format(arena, "%.*s...", (int)(end - text), text);
}

const char *gg_spell_count(gg_arena *arena, long long count) {
    if (count < 1000)
        return gg_format(arena, "%lld", count);
    return gg_format(arena, "%s,%03lld", gg_spell_count(arena, count / 1000), count % 1000);
}

const char *gg_spell_amount(gg_arena *arena, long long count, const char *noun) {
    return gg_format(arena, "%s %s%s", gg_spell_count(arena, count), noun, count == 1 ? "" : "s");
}

const char *gg_spell_real(gg_arena *arena, double x) {
    if (x >= json_infinity)
        return "inf";
    char *text = gg_format(arena, "%.3g", x), *padding = strstr(text, "e-0");
    if (padding)
        memmove(padding + 2, padding + 3, strlen(padding + 2));
    return text;
}

// Close to 1 there are more digits, so that a pass and a failure never read alike.
const char *gg_spell_share(gg_arena *arena, double used) {
    if (used >= json_infinity)
        return "inf";
    if (used >= 100 && used < 1e9)
        return gg_format(arena, "%sx", gg_spell_count(arena, llround(used)));
    if (used > 1)
        return gg_format(arena, "%.*gx", used < 1.01 ? 8 : 3, used);
    if (used > 0 && used < 0.001)
        return "<0.001x";
    return gg_format(arena, "%.*gx", used < 0.99 ? 2 : 4, used);
}

const char *gg_spell_some(gg_arena *arena, const gg_strings *items, int most) {
    if (items->count <= most)
        return gg_strings_join(arena, items, ", ");
    return gg_format(arena, "%s and %s more",
                     gg_strings_join(arena, &(gg_strings){items->items, most}, ", "),
                     gg_spell_count(arena, items->count - most));
}

json_t *gg_json_text(const char *text) {
    gg_arena arena = {0};
    json_t *value = json_string(gg_spell_valid(&arena, text ? text : ""));
    gg_arena_free(&arena);
    return value;
}

json_t *gg_json_number(double x) {
    return json_real(isnan(x) ? json_infinity : fmax(-json_infinity, fmin(x, json_infinity)));
}
