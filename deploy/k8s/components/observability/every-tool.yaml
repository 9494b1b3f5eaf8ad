# What the four tools share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-tool
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: observability
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: tool
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
