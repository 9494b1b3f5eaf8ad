# To any address, on PostgreSQL's port, Redis's, and those that managed Redis services use. Add a `to`
# for your own.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-redis
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [hoshi-match, hoshi-moderation]}
  policyTypes: [Egress]
  egress:
    - ports:
        - {port: 5432}
        - {port: 6378}
        - {port: 6379}
        - {port: 6380}
        - {port: 10000}
