apiVersion: apps/v1
kind: Deployment
metadata:
  name: collector
  namespace: hoshi
  labels: {app.kubernetes.io/part-of: observability}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: collector}
  template:
    metadata:
      labels: {app.kubernetes.io/name: collector}
    spec:
      containers:
        - name: tool
          image: otel/opentelemetry-collector:0.135.0
          args: [--config=/etc/collector/config.yaml]
          readinessProbe:
            httpGet: {path: /, port: 13133}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 256Mi}
          volumeMounts:
            - {name: config, mountPath: /etc/collector}
      volumes:
        - name: config
          configMap: {name: collector}
---
apiVersion: v1
kind: Service
metadata:
  name: collector
  namespace: hoshi
spec:
  selector: {app.kubernetes.io/name: collector}
  ports:
    - {name: otlp, port: 4317}
