version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, nolintlint, revive, unconvert, usetesting]
  settings:
    errcheck:
      exclude-functions:
        # Its first error comes back from Flush.
        - (*bufio.Writer).WriteByte
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: indent-error-flow
        - name: unused-parameter
    staticcheck:
      # Errors may start with Kafka or ClickHouse.
      checks: [all, -ST1005]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
