idf_build_get_property(target IDF_TARGET)
idf_build_get_property(board BOARD)

set(requires app board board_${board} nvs_flash port_claw render_lvgl)
if(target STREQUAL "linux")
    list(APPEND requires esp_partition)
else()
    list(APPEND requires esp_driver_usb_serial_jtag esp_timer espcoredump)
endif()

idf_component_register(SRC_DIRS . ${target} INCLUDE_DIRS include PRIV_INCLUDE_DIRS . PRIV_REQUIRES ${requires})
idf_component_optional_requires(PRIVATE port_wifi)

idf_build_get_property(version PROJECT_VER)
set_source_files_properties(dial_task.c PROPERTIES COMPILE_DEFINITIONS "FIRMWARE_VERSION=\"${version}\"")
