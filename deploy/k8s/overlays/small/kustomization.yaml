# A whole club, with one Redis on a volume.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: hoshi
resources:
  - ../../base
  - redis.yaml
configMapGenerator:
  - name: hoshi-settings
    behavior: merge
    literals:
      - HOSHI_REDIS_URL=redis://redis:6379
  - name: redis
    files: [redis.conf]
