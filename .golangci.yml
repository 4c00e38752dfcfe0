version: "2"

run:
  timeout: 10m

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    gocritic:
      disabled-checks: [appendAssign, ifElseChain, underef] # the last fires on what cgo generates
    misspell:
      ignore-rules: [clas]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # A message that cannot be printed cannot be reported either.
      - linters: [errcheck]
        source: 'fmt\.Fprint'
      # Files that are written check Close themselves; a deferred one only releases.
      - linters: [errcheck]
        source: 'defer .*\.Close\(\)'

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
