apiVersion: 1
providers:
  - name: hoshi
    folder: Hoshi
    type: file
    options: {path: /etc/grafana/dashboards}
