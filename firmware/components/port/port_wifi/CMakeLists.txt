# A build with -DRADIO=OFF leaves this component out, since merely requiring esp_wifi calls for its libraries.
idf_build_get_property(target IDF_TARGET)

set(requires esp_event esp_https_server exchange mbedtls nvs_flash)
if(NOT target STREQUAL "linux")
    list(APPEND requires esp_netif esp_timer esp_wifi lwip mdns)
endif()

idf_component_register(SRC_DIRS . ${target} INCLUDE_DIRS include PRIV_INCLUDE_DIRS . REQUIRES app
                       PRIV_REQUIRES ${requires})
