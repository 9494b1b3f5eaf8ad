apiVersion: v1
kind: Namespace
metadata:
  name: hoshi
  labels:
    pod-security.kubernetes.io/enforce: restricted
    # Enforcement sees only pods. This reports a Deployment that could never start one.
    pod-security.kubernetes.io/warn: restricted
