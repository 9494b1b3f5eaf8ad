# The tools reach each other and the admin ports. Only the Collector takes calls from the services.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: observability
  namespace: hoshi
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: observability}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/part-of: observability}
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/part-of: hoshi}
      ports:
        - {port: 4317}
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/part-of: observability}
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/part-of: hoshi}
      ports:
        - {port: 9464}
    # An Alertmanager.
    - to:
        - namespaceSelector:
            matchLabels: {hoshi-monitor: "true"}
      ports:
        - {port: 9093}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: hoshi-observed
  namespace: hoshi
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: hoshi}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: prometheus}
      ports:
        - {port: 9464}
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: collector}
      ports:
        - {port: 4317}
