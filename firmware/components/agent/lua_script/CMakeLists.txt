file(GLOB sources */*.c)
idf_component_register(SRCS ${sources} INCLUDE_DIRS include REQUIRES runtime shell PRIV_REQUIRES app dial lua base)

# Espressif's component sets this for its own sources alone, and both sides must agree on the size of a number.
target_compile_definitions(${COMPONENT_LIB} PRIVATE LUA_32BITS=1)
