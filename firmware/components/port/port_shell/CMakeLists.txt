idf_build_get_property(board BOARD)

# With the shell turned off nothing calls this component, so the linker leaves it out.
idf_component_register(SRC_DIRS . INCLUDE_DIRS include REQUIRES runtime PRIV_REQUIRES board board_${board} lua_script shell zlib)
idf_component_optional_requires(PRIVATE port_wifi)
