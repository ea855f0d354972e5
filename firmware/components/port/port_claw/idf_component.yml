dependencies:
  joltwallet/littlefs:
    version: "==1.22.3"
    rules:
      - if: "target != linux"
