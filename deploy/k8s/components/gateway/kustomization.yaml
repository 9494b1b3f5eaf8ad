apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - route.yaml
configMapGenerator:
  # A Gateway answers the server's pings itself, so they are no sign that a player is there.
  - name: hoshi-settings
    behavior: merge
    literals: [HOSHI_BEHIND_PROXY=true]
