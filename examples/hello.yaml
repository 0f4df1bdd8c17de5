name: hello
description: Two commands side by side, and a step that joins their outputs.
inputs: {who: world}
steps:
  - id: greet
    env: {WHO: "${{ inputs.who }}"}
    run: echo "Hello, $WHO"
  - id: system
    run: uname -s
  - id: message
    needs: [greet, system]
    value: ${{ steps.greet.output }}, from ${{ steps.system.output }}
