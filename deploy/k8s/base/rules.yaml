apiVersion: apps/v1
kind: Deployment
metadata:
  name: hoshi-rules
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: hoshi-rules}
  template:
    metadata:
      labels: {app.kubernetes.io/name: hoshi-rules}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: hoshi-rules}
      containers:
        - name: hoshi
          args: [serve, rules]
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 256Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: hoshi-rules
spec:
  selector: {app.kubernetes.io/name: hoshi-rules}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c}
---
# Names every ready pod, so that the match service can spread its calls over them.
apiVersion: v1
kind: Service
metadata:
  name: hoshi-rules-pods
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: hoshi-rules}
  ports:
    - {name: grpc, port: 50051}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hoshi-rules
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: hoshi-rules}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: hoshi-rules
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: hoshi-rules}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
