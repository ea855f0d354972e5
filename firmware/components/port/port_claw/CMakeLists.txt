idf_build_get_property(target IDF_TARGET)
idf_build_get_property(board BOARD)

set(requires board board_${board} claw esp_event esp_http_client mbedtls port_shell runtime)
if(NOT target STREQUAL "linux")
    list(APPEND requires esp_driver_gpio esp_driver_i2c esp_netif esp_timer littlefs)
endif()

# With the agent turned off nothing calls this component, so the linker leaves it out.
idf_component_register(SRC_DIRS . ${target} INCLUDE_DIRS include PRIV_INCLUDE_DIRS . REQUIRES app
                       PRIV_REQUIRES ${requires})
idf_component_optional_requires(PRIVATE esp_wifi)
