apiVersion: apps/v1
kind: Deployment
metadata:
  name: hoshi-moderation
spec:
  template:
    spec:
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: hoshi-moderation}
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
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 256Mi}
