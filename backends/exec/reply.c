// The words and escapes of a reply.
#include "reply.h"

const char *gg_reply_after(const char *line, const char *word) {
    size_t length = strlen(word);
    if (strncmp(line, word, length) != 0 || (line[length] && line[length] != ' '))
        return NULL;
    return line + length + (line[length] == ' ');
}

static void unescape(char *text) {
    char *out = text;
    for (; *text; text++)
        if (text[0] == '\\' && (text[1] == 'n' || text[1] == '\\'))
            *out++ = *++text == 'n' ? '\n' : '\\';
        else
            *out++ = *text;
    *out = '\0';
}

gg_reply gg_reply_parse(char *line, const char **text) {
    static const char *const words[] = {
        [GG_REPLY_OK] = "ok",
        [GG_REPLY_ERROR] = "error",
        [GG_REPLY_UNSUPPORTED] = "unsupported",
        [GG_REPLY_UNAVAILABLE] = "unavailable",
        [GG_REPLY_VERSION] = "version",
        [GG_REPLY_DEVICE] = "device",
        [GG_REPLY_ARITHMETIC] = "arithmetic",
        [GG_REPLY_OPERATOR] = "operator",
        [GG_REPLY_RECOVERS] = "recovers",
        [GG_REPLY_EXTERNAL_DATA] = "external-data",
    };
    unescape(line);
    gg_reply reply = GG_REPLY_OK;
    while (reply < GG_REPLY_UNKNOWN && !(*text = gg_reply_after(line, words[reply])))
        reply++;
    return reply;
}
