idf_component_register(SRCS atlas.c squares.c ink.c nodes.c pool.c render.c
                       INCLUDE_DIRS include
                       EMBED_FILES atlas.bin squares.bin
                       REQUIRES app
                       PRIV_REQUIRES lvgl scene base)

# This lets pool.c see every allocation that fails.
target_link_libraries(${COMPONENT_LIB} INTERFACE "-Wl,--wrap=lv_malloc_core" "-Wl,--wrap=lv_realloc_core")

idf_build_get_property(board BOARD)
if(board MATCHES "^(cardputer|sticks3)$")
    target_compile_definitions(${COMPONENT_LIB} PUBLIC "RENDER_STRIP_BYTES=(6*2*DIAL_COMPACT_WIDTH)")
endif()
