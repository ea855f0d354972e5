file(GLOB sources */*.c)
idf_component_register(SRCS ${sources} INCLUDE_DIRS include REQUIRES app base dial runtime)
