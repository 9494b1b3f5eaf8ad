apiVersion: apps/v1
kind: Deployment
metadata:
  name: prometheus
  namespace: hoshi
  labels: {app.kubernetes.io/part-of: observability}
spec:
  # Only one pod can use the volume.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: prometheus}
  template:
    metadata:
      labels: {app.kubernetes.io/name: prometheus}
    spec:
      containers:
        - name: tool
          image: prom/prometheus:v3.5.0
          args:
            - --config.file=/etc/prometheus/config.yaml
            - --storage.tsdb.path=/prometheus
            - --storage.tsdb.retention.size=8GB
          readinessProbe:
            httpGet: {path: /-/ready, port: 9090}
          resources:
            requests: {cpu: 50m, memory: 256Mi}
            limits: {memory: 1Gi}
          volumeMounts:
            - {name: config, mountPath: /etc/prometheus}
            - {name: data, mountPath: /prometheus}
      volumes:
        - name: config
          configMap: {name: prometheus}
        - name: data
          persistentVolumeClaim: {claimName: prometheus}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: prometheus
  namespace: hoshi
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: prometheus
  namespace: hoshi
spec:
  selector: {app.kubernetes.io/name: prometheus}
  ports:
    - {name: http, port: 9090}
