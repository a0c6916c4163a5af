# Puts a page's style sheets and scripts into it, and writes it as a C string.
#   cmake -D PAGE=index.html -D SYMBOL=name -D OUTPUT=page.c -P embed_page.cmake
cmake_minimum_required(VERSION 3.21)
get_filename_component(folder ${PAGE} DIRECTORY)
file(READ ${PAGE} html)

function(inline pattern element)
  while(html MATCHES "${pattern}")
    file(READ ${folder}/${CMAKE_MATCH_1} content)
    string(REPLACE "${CMAKE_MATCH_0}" "<${element}>\n${content}</${element}>" html "${html}")
  endwhile()
  set(html "${html}" PARENT_SCOPE)
endfunction()

inline("<link rel=\"stylesheet\" href=\"([^\"]+)\">" style)
inline("<script src=\"([^\"]+)\"></script>" script)

string(HEX "${html}" bytes)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "const unsigned char ${SYMBOL}[] = {\n${bytes}0};\n")
