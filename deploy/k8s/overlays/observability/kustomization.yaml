# The small club, watched. Any other overlay can list the same component.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: hoshi
resources:
  - ../small
components:
  - ../../components/observability
