- id: readback
  name: Readback
  description: Judges the commits that a push would add. Only a block stops it.
  # Readback is installed once for the machine, and a push goes through without it.
  entry: sh -c 'readback hook git || [ $? -ne 10 ]'
  language: system
  stages: [pre-push]
  always_run: true
  pass_filenames: false
