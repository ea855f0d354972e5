dependencies:
  lvgl/lvgl: "==9.5.0"
