apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: laravel-worker
spec:
  # The Deployment of ../kubernetes/worker.yaml. Remove its `replicas`, or each apply will undo the scaling.
  scaleTargetRef:
    name: laravel-worker
  # Zero works because the web application measures the queue, not the workers.
  minReplicaCount: 0
  maxReplicaCount: 10
  pollingInterval: 30
  cooldownPeriod: 300
  # While the metric is missing, run this many instead of scaling to zero.
  fallback:
    failureThreshold: 3
    replicas: 2
  triggers:
    - type: prometheus
      metricType: AverageValue
      metadata:
        serverAddress: http://prometheus.monitoring:9090
        # Waiting and running jobs, on any driver. `instance` is this application's target in ../prometheus/prometheus.yml.
        query: max(queen_queue_depth{instance=~"app.example.com(:443)?",queue="default",consumer_group="laravel"})
        # Jobs for each pod.
        threshold: "100"
        # A queue that cannot be measured is an error, not an empty queue.
        ignoreNullValues: "false"
