apiVersion: apps/v1
kind: Deployment
metadata:
  name: hoshi-rules
spec:
  template:
    spec:
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: hoshi-rules}
      containers:
        - name: hoshi
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 512Mi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: hoshi-rules
spec:
  minReplicas: 2
  maxReplicas: 20
