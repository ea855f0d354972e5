idf_component_register(SRC_DIRS . INCLUDE_DIRS include
    REQUIRES board chips esp_driver_gpio esp_lcd
    PRIV_REQUIRES esp_driver_i2c esp_driver_i2s esp_driver_ledc esp_driver_spi base)
