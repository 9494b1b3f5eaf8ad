# Larger pods over several zones, on a Redis and a PostgreSQL that you provide.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: hoshi
resources:
  - ../../base
  - network.yaml
patches:
  - path: match.yaml
  - path: moderation.yaml
  - path: rules.yaml
configMapGenerator:
  - name: hoshi-settings
    behavior: merge
    literals:
      - HOSHI_CACHED_GAMES=50000
      - HOSHI_THREADS=2
