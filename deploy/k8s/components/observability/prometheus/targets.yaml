# These name unready pods too, since their metrics tell what is wrong. Finding pods through DNS
# spares Prometheus any access to the Kubernetes API.
apiVersion: v1
kind: Service
metadata:
  name: hoshi-rules-metrics
  namespace: hoshi
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: hoshi-rules}
  ports:
    - {name: admin, port: 9464}
---
apiVersion: v1
kind: Service
metadata:
  name: hoshi-match-metrics
  namespace: hoshi
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: hoshi-match}
  ports:
    - {name: admin, port: 9464}
---
apiVersion: v1
kind: Service
metadata:
  name: hoshi-moderation-metrics
  namespace: hoshi
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: hoshi-moderation}
  ports:
    - {name: admin, port: 9464}
