dependencies:
  espressif/mdns:
    version: "==1.11.3"
    rules:
      - if: "target != linux"
