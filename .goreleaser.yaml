# goreleaser release --snapshot --clean    builds every archive into dist/
version: 2

# Without it, the archives and the program are named after the git remote.
project_name: tieout

before:
  hooks:
    - go run ./docs/tools/manual -extras extras

builds:
  - binary: tieout
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/tieout-dev/tieout/ui/cli.release={{ .Version }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - README.md
      - CHANGELOG.md
      - docs/*.md
      - docs/*.json
      - docs/images/*
      - {src: extras/man/*, dst: man, strip_parent: true}
      - {src: extras/completions/*, dst: completions, strip_parent: true}

changelog:
  disable: true
