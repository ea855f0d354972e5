# A component that needs something from the registry pins it in its own manifest.
dependencies:
  idf: ">=5.5.0,<5.6.0"
