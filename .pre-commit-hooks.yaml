- id: robot-lint
  name: lint URDF and MJCF
  description: Check that each changed URDF or MJCF is physically sound.
  entry: openarm-models lint --skip-others
  language: python
  files: \.(urdf|mjcf|xml)$

- id: robot-compare
  name: compare URDF and MJCF
  description: Check that the two files given in `args` are the same robot.
  entry: openarm-models compare
  language: python
  files: (?i)\.(urdf|srdf|mjcf|xml|obj|stl|dae)$
  pass_filenames: false
