apiVersion: apps/v1
kind: Deployment
metadata:
  name: tempo
  namespace: hoshi
  labels: {app.kubernetes.io/part-of: observability}
spec:
  # Only one pod can use the volume.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: tempo}
  template:
    metadata:
      labels: {app.kubernetes.io/name: tempo}
    spec:
      containers:
        - name: tool
          image: grafana/tempo:2.8.2
          args: [-config.file=/etc/tempo/config.yaml]
          readinessProbe:
            httpGet: {path: /ready, port: 3200}
          resources:
            requests: {cpu: 50m, memory: 256Mi}
            limits: {memory: 1Gi}
          volumeMounts:
            - {name: config, mountPath: /etc/tempo}
            - {name: data, mountPath: /var/tempo}
      volumes:
        - name: config
          configMap: {name: tempo}
        - name: data
          persistentVolumeClaim: {claimName: tempo}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tempo
  namespace: hoshi
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: tempo
  namespace: hoshi
spec:
  selector: {app.kubernetes.io/name: tempo}
  ports:
    - {name: http, port: 3200}
    - {name: otlp, port: 4317}
