apiVersion: apps/v1
kind: Deployment
metadata:
  name: hoshi-moderation
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: hoshi-moderation}
  template:
    metadata:
      labels: {app.kubernetes.io/name: hoshi-moderation}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: hoshi-moderation}
      containers:
        - name: hoshi
          args: [serve, moderation]
          env:
            - name: HOSHI_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: hoshi, key: redis-password, optional: true}
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: hoshi, key: archive-password, optional: true}
            - name: HOSHI_WEBHOOK_URL
              valueFrom:
                secretKeyRef: {name: hoshi, key: webhook-url, optional: true}
            - name: HOSHI_WEBHOOK_SECRET
              valueFrom:
                secretKeyRef: {name: hoshi, key: webhook-secret, optional: true}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 128Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: hoshi-moderation
spec:
  selector: {app.kubernetes.io/name: hoshi-moderation}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hoshi-moderation
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: hoshi-moderation}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: hoshi-moderation
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: hoshi-moderation}
  minReplicas: 2
  maxReplicas: 3
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
