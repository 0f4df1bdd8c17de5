name: go-ci
description: Vet, test and build a Go module in parallel.
inputs: {packages: ./...}
steps:
  - id: vet
    env: &packages {PACKAGES: "${{ inputs.packages }}"}
    run: go vet $PACKAGES
  - id: test
    env: *packages
    run: go test $PACKAGES
    timeout_seconds: 1200
  - id: build
    env: *packages
    run: go build -o /dev/null $PACKAGES
  - id: summary
    needs: [vet, test, build]
    value: >-
      ${{ count(lines(steps.test.output), hasPrefix(#, "ok")) }} packages passed
