apiVersion: apps/v1
kind: Deployment
metadata:
  name: hoshi-match
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: hoshi-match}
  template:
    metadata:
      labels: {app.kubernetes.io/name: hoshi-match}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: hoshi-match}
      containers:
        - name: hoshi
          args: [serve, match]
          env:
            - name: HOSHI_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: hoshi, key: redis-password, optional: true}
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: hoshi, key: archive-password, optional: true}
          # No CPU limit: a throttled pod is late with every move and timer that it holds.
          resources:
            requests: {cpu: 200m, memory: 512Mi}
            limits: {memory: 512Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: hoshi-match
spec:
  selector: {app.kubernetes.io/name: hoshi-match}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c}
---
# Names every ready pod, so that the moderation service can spread its calls over them.
apiVersion: v1
kind: Service
metadata:
  name: hoshi-match-pods
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: hoshi-match}
  ports:
    - {name: grpc, port: 50051}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hoshi-match
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: hoshi-match}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: hoshi-match
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: hoshi-match}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    # Each pod that goes makes its players reconnect.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - {type: Pods, value: 1, periodSeconds: 120}
