version: "2"
run:
  build-tags: [mage]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, gocyclo, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    gocyclo:
      min-complexity: 20
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
