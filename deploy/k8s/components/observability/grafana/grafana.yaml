apiVersion: apps/v1
kind: Deployment
metadata:
  name: grafana
  namespace: hoshi
  labels: {app.kubernetes.io/part-of: observability}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: grafana}
  template:
    metadata:
      labels: {app.kubernetes.io/name: grafana}
    spec:
      containers:
        - name: tool
          image: grafana/grafana:12.1.1
          env:
            - name: GF_SECURITY_ADMIN_PASSWORD
              valueFrom:
                secretKeyRef: {name: hoshi, key: grafana-password}
            # The network policy would stop these calls home.
            - {name: GF_ANALYTICS_REPORTING_ENABLED, value: "false"}
            - {name: GF_ANALYTICS_CHECK_FOR_UPDATES, value: "false"}
            - {name: GF_PLUGINS_PREINSTALL_DISABLED, value: "true"}
          readinessProbe:
            httpGet: {path: /api/health, port: 3000}
          resources:
            requests: {cpu: 50m, memory: 256Mi}
            limits: {memory: 512Mi}
          volumeMounts:
            - name: config
              subPath: datasources.yaml
              mountPath: /etc/grafana/provisioning/datasources/hoshi.yaml
            - name: config
              subPath: providers.yaml
              mountPath: /etc/grafana/provisioning/dashboards/hoshi.yaml
            - {name: dashboards, mountPath: /etc/grafana/dashboards}
            - {name: data, mountPath: /var/lib/grafana}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: grafana}
        - name: dashboards
          configMap: {name: grafana-dashboards}
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: grafana
  namespace: hoshi
spec:
  selector: {app.kubernetes.io/name: grafana}
  ports:
    - {name: http, port: 3000}
