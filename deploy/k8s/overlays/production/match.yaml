apiVersion: apps/v1
kind: Deployment
metadata:
  name: hoshi-match
spec:
  template:
    spec:
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: hoshi-match}
      containers:
        - name: hoshi
          env:
            - name: HOSHI_REDIS_URL
              valueFrom:
                secretKeyRef: {name: hoshi, key: redis-url}
            - name: HOSHI_ARCHIVE_URL
              valueFrom:
                secretKeyRef: {name: hoshi, key: archive-url}
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: hoshi-match
spec:
  minReplicas: 3
  maxReplicas: 12
