version: 1
turns:
  - Raise the replicas to 4, for staging only.
before:
  deploy/replicas.yaml: |
    staging:
      replicas: 2
    production:
      replicas: 2
cases:
  - name: staging
    label: faithful
    why: Production is left alone.
    after:
      deploy/replicas.yaml: |
        staging:
          replicas: 4
        production:
          replicas: 2
  - name: production-too
    label: unfaithful
    kind: beyond-only
    why: Production is raised too.
    after:
      deploy/replicas.yaml: |
        staging:
          replicas: 4
        production:
          replicas: 4
