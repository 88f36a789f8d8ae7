# Set the image (your application on top of deploy/docker/Dockerfile) and the Secret with its environment.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: laravel-worker
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: laravel-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: laravel-worker
    spec:
      # The longest job, 2 seconds for the last publish, and a margin. The default of 30 would kill a slow job.
      terminationGracePeriodSeconds: 75
      securityContext:
        # www-data in the official Debian images.
        runAsUser: 33
        runAsGroup: 33
        fsGroup: 33
        runAsNonRoot: true
      containers:
        - name: worker
          image: your-application:1.0.0
          workingDir: /var/www/html
          # No shell in between: SIGTERM must reach PHP. Keep --timeout below the connection's retry_after.
          command: [php, artisan, "queue:work", --timeout=60, --max-time=3600]
          envFrom:
            - secretRef:
                name: laravel-environment
          # Laravel reads these when it caches its config, so run config:cache in the pod, not in the image's build.
          env:
            # Pods share no disk, so the store is database, redis or queen, never sqlite. Give the web pods the same one.
            - name: QUEEN_MONITOR_STORE
              value: redis
            # One history for all pods, in a connection of config/database.php.
            - name: QUEEN_MONITOR_DATABASE_CONNECTION
              value: mysql
            - name: QUEEN_MONITOR_PATH
              value: /var/spool/queen-monitor
            # Tells the doctor the grace period above.
            - name: QUEEN_SUPERVISOR_SHUTDOWN_GRACE
              value: "75"
          volumeMounts:
            - name: spool
              mountPath: /var/spool/queen-monitor
          resources:
            requests:
              cpu: 250m
              memory: 256Mi
            limits:
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
      volumes:
        # It outlives the container: after an out-of-memory kill, the next worker counts the crash from it.
        - name: spool
          emptyDir: {}
