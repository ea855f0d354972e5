dependencies:
  espressif/esp_lcd_co5300:
    version: "==2.1.0"
    rules:
      - if: "target != linux"
