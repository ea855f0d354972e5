idf_build_get_property(board BOARD)
idf_component_register(SRCS main.c PRIV_REQUIRES board board_${board} port_esp)
