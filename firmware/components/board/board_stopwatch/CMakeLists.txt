idf_component_register(SRC_DIRS . PRIV_REQUIRES board chips esp_driver_spi esp_lcd_co5300 esp_timer port_drivers)
