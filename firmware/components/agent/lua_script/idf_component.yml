dependencies:
  espressif/lua: "==5.5.0"
