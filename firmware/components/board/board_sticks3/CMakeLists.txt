idf_component_register(SRC_DIRS . PRIV_REQUIRES board chips port_drivers)
