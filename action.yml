name: Readback
description: Checks a pull request without taking its author's word for anything.

inputs:
  path:
    description: The checkout, from the workspace. Where there is none, the pull request is fetched.
    default: .
  fresh:
    description: Install the project's dependencies in the sandbox. With false, those in the checkout are used.
    default: "true"
  static:
    description: Run none of the project's code.
    default: "false"
  contract:
    description: A contract to hold the change against, from the repository's root.
    default: ""
  strict:
    description: Fail on warn too.
    default: "false"
  comment:
    description: Keep one comment on the pull request up to date.
    default: "true"

outputs:
  verdict:
    description: pass, warn, block or unknown. Empty when nothing was judged.
    value: ${{ steps.report.outputs.verdict }}
  sarif:
    description: The path of the report as SARIF 2.1.0.
    value: ${{ steps.report.outputs.sarif }}

# No step starts in the workspace, where npm and version managers would read the pull request's files.
runs:
  using: composite
  steps:
    - id: build
      name: Build Readback
      shell: bash
      working-directory: ${{ github.action_path }}
      run: bash .github/action/build.sh

    - id: sandbox
      name: Set up the sandbox
      if: inputs.static != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: bash .github/action/sandbox.sh

    - id: fetch
      name: Fetch the change
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        GITHUB_TOKEN: ${{ github.token }}
        READBACK_NODE: ${{ steps.build.outputs.node }}
        READBACK_STATE: ${{ steps.build.outputs.state }}
        READBACK_PATH: ${{ inputs.path }}
      run: |
        source .github/action/environment.sh
        [[ $READBACK_PATH == /* ]] || READBACK_PATH=$GITHUB_WORKSPACE/$READBACK_PATH
        exec "$READBACK_NODE" dist/cli.cjs -C "$READBACK_PATH" github fetch "$READBACK_STATE"

    - id: verify
      name: Verify, with no token
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        READBACK_NODE: ${{ steps.build.outputs.node }}
        READBACK_STATE: ${{ steps.build.outputs.state }}
        READBACK_FRESH: ${{ inputs.fresh }}
        READBACK_STATIC: ${{ inputs.static }}
        READBACK_CONTRACT: ${{ inputs.contract }}
      # With exec, no parent of the tests keeps the earlier environment in /proc.
      run: |
        source .github/action/environment.sh
        drop_credentials
        exec "$READBACK_NODE" dist/cli.cjs github verify "$READBACK_STATE" \
          --fresh "$READBACK_FRESH" --static "$READBACK_STATIC" --contract "$READBACK_CONTRACT"

    - id: report
      name: Report
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        GITHUB_TOKEN: ${{ github.token }}
        READBACK_NODE: ${{ steps.build.outputs.node }}
        READBACK_STATE: ${{ steps.build.outputs.state }}
        READBACK_STRICT: ${{ inputs.strict }}
        READBACK_COMMENT: ${{ inputs.comment }}
      run: |
        source .github/action/environment.sh
        exec "$READBACK_NODE" dist/cli.cjs github report "$READBACK_STATE" \
          --strict "$READBACK_STRICT" --comment "$READBACK_COMMENT"
