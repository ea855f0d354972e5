dependencies:
  espressif/led_strip:
    version: "==3.0.3"
    rules:
      - if: "target != linux"
