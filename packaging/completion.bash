# shellcheck shell=bash
# Completion for gradgate. Commands and options come from the program's own --help.

_gradgate_words() {
    local program=$1 word=$2 previous=$3
    if ((COMP_CWORD == 1)); then
        "$program" --help | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p'
    elif [[ $previous == -b || $previous == --backend ]]; then
        "$program" backends | cut -d ' ' -f 1
    elif [[ $previous == --dtype ]]; then
        printf '%s\n' float64 float32 float16 bfloat16
    elif [[ $word == -* ]]; then
        "$program" "${COMP_WORDS[1]}" --help | sed -n 's/^ *\(-., \)\?\(--[^ ]*\).*/\2/p'
    fi
}

_gradgate() {
    local words
    words=$(_gradgate_words "${1/#\~/$HOME}" "$2" "$3" 2>/dev/null)
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}

complete -o default -F _gradgate gradgate
