global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
# The dashboards and alerts know the services by these job names.
scrape_configs:
  - job_name: hoshi-rules
    dns_sd_configs:
      - {names: [hoshi-rules-metrics], type: A, port: 9464, refresh_interval: 10s}
  - job_name: hoshi-match
    dns_sd_configs:
      - {names: [hoshi-match-metrics], type: A, port: 9464, refresh_interval: 10s}
  - job_name: hoshi-moderation
    dns_sd_configs:
      - {names: [hoshi-moderation-metrics], type: A, port: 9464, refresh_interval: 10s}
