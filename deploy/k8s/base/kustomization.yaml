# The three services. An overlay adds HOSHI_REDIS_URL and HOSHI_ARCHIVE_URL, and lets them reach both.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: hoshi
resources:
  - namespace.yaml
  - rules.yaml
  - match.yaml
  - moderation.yaml
  - network.yaml
patches:
  - path: every-service.yaml
    target: {kind: Deployment}
configMapGenerator:
  # Any flag of `hoshi serve` can go here as a variable. A change restarts the pods in turn.
  - name: hoshi-settings
    literals:
      - HOSHI_LISTEN=0.0.0.0:50051
      - HOSHI_ADMIN_LISTEN=0.0.0.0:9464
      - HOSHI_RULES_URL=http://hoshi-rules-pods:50051
      - HOSHI_MATCH_URL=http://hoshi-match-pods:50051
      - HOSHI_MODERATION_URL=http://hoshi-moderation:50051
      # As many as fit the match pods' memory.
      - HOSHI_CACHED_GAMES=10000
      # With no CPU limit, a pod would size this for the whole node.
      - HOSHI_RULES_THREADS=2
      # The rules service would otherwise serve on every core of the node.
      - HOSHI_THREADS=1
