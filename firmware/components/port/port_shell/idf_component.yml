dependencies:
  espressif/zlib: "==1.3.0"
