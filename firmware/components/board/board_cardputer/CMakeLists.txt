idf_component_register(SRC_DIRS .
    PRIV_REQUIRES board chips esp_adc esp_driver_sdspi esp_driver_spi fatfs led_strip port_drivers)
