<?php

declare(strict_types=1);

// A value that is null or empty takes its default, which docs/reference/settings.md gives.
return [
    'counting' => env('QUEEN_JOB_METRICS'),

    // sqlite, queen, redis or database. Unset: queen if a broker is configured, else sqlite.
    'store' => env('QUEEN_MONITOR_STORE'),

    // The folder of the spool and the SQLite file. It must be on a local disk.
    'path' => env('QUEEN_MONITOR_PATH'),

    // Any short text, such as a commit. Unset: what the host provides.
    'release' => env('QUEEN_MONITOR_RELEASE'),

    // Queues that are counted under one name: an array of patterns, or text such as "tenant-*,mail-*".
    'queue_groups' => env('QUEEN_MONITOR_QUEUE_GROUPS'),

    'hostname' => env('QUEEN_MONITOR_HOSTNAME'),
    'ca_file' => env('QUEEN_MONITOR_CA_FILE'),

    'queen' => [
        'connection' => env('QUEEN_JOB_METRICS_CONNECTION'),
        'namespace' => env('QUEEN_JOB_METRICS_NAMESPACE'),
        'url' => env('QUEEN_URL'),
        'urls' => env('QUEEN_URLS'),
        'token' => env('QUEEN_BEARER_TOKEN'),
        'read_token' => env('QUEEN_SUPERVISOR_READ_BEARER_TOKEN'),
        // An array, or a JSON object of names and values.
        'headers' => env('QUEEN_MONITOR_HEADERS'),
    ],

    'redis' => [
        'connection' => env('QUEEN_MONITOR_REDIS_CONNECTION'),
    ],

    // One of config/database.php, for a history that a fleet shares, and for the store `database`.
    'database' => [
        'connection' => env('QUEEN_MONITOR_DATABASE_CONNECTION'),
    ],

    'history' => [
        'enabled' => env('QUEEN_MONITOR_HISTORY'),
        'days' => env('QUEEN_MONITOR_HISTORY_DAYS'),
        'failure_days' => env('QUEEN_MONITOR_HISTORY_FAILURE_DAYS'),
        'max_mb' => env('QUEEN_MONITOR_HISTORY_MAX_MB'),
        // The percentage of successes to keep: an array by class, or text such as 'App\Jobs\Ping=0,App\Jobs\Sync*=10%'.
        'sample' => env('QUEEN_MONITOR_HISTORY_SAMPLE'),
    ],

    // Looks at a running job's stack this many times a second, for live stacks and profiles.
    'sampler' => [
        'enabled' => env('QUEEN_MONITOR_SAMPLER'),
        'rate' => env('QUEEN_MONITOR_SAMPLER_RATE'),
    ],

    // Lets a job's own timeout end it inside a blocked call, by breaking that call off.
    'enforce_timeouts' => env('QUEEN_MONITOR_ENFORCE_TIMEOUTS'),

    'tags' => [
        'enabled' => env('QUEEN_TAGS'),
        // Keys of Laravel's Context that become tags, such as 'region,tenant=team_id'.
        'context' => env('QUEEN_TAGS_CONTEXT'),
        'connection' => env('QUEEN_TAGS_CONNECTION'),
        'namespace' => env('QUEEN_TAGS_NAMESPACE'),
        'retention_minutes' => env('QUEEN_TAGS_RETENTION_MINUTES'),
    ],

    'events' => [
        'logs' => env('QUEEN_MONITOR_EVENTS_LOGS'),
        'queries' => env('QUEEN_MONITOR_EVENTS_QUERIES'),
        'http' => env('QUEEN_MONITOR_EVENTS_HTTP'),
        'jobs' => env('QUEEN_MONITOR_EVENTS_JOBS'),
    ],

    'failure_messages' => env('QUEEN_MONITOR_FAILURE_MESSAGES'),
    'log_channel' => env('QUEEN_MONITOR_LOG_CHANNEL'),

    // Seconds by 'connection:queue', where * stands for anything.
    // With none here or in config/queen.php, every queue gets the threshold below.
    'waits' => [],
    'wait_threshold' => env('QUEEN_WAIT_THRESHOLD'),

    'notifications' => [
        'mail' => env('QUEEN_NOTIFY_MAIL'),
        'slack_webhook' => env('QUEEN_NOTIFY_SLACK_WEBHOOK'),
        'webhook' => env('QUEEN_MONITOR_WEBHOOK'),
        'throttle_minutes' => env('QUEEN_MONITOR_THROTTLE_MINUTES'),
    ],

    // 0 or false turns an alert off.
    'alerts' => [
        'failures' => env('QUEEN_MONITOR_ALERT_FAILURES'),
        'poison_crashes' => env('QUEEN_MONITOR_ALERT_POISON_CRASHES'),
        'no_workers_seconds' => env('QUEEN_MONITOR_ALERT_NO_WORKERS_SECONDS'),
        'depth' => env('QUEEN_MONITOR_ALERT_DEPTH'),
        'unreadable_seconds' => env('QUEEN_MONITOR_ALERT_UNREADABLE_SECONDS'),
        'long_running_factor' => env('QUEEN_MONITOR_ALERT_LONG_RUNNING_FACTOR'),
        'failure_percent' => env('QUEEN_MONITOR_ALERT_FAILURE_PERCENT'),
        'slower_percent' => env('QUEEN_MONITOR_ALERT_SLOWER_PERCENT'),
        'store' => env('QUEEN_MONITOR_ALERT_STORE'),
        'recovery' => env('QUEEN_MONITOR_ALERT_RECOVERY'),

        // For each of threshold, severity and route, the first rule that matches and sets it decides.
        'rules' => [
            // ['kind' => 'long_wait', 'queue' => 'tenant-*', 'threshold' => '5 minutes', 'severity' => 'warning'],
            // ['class' => App\Jobs\SyncStock::class, 'every' => '15 minutes', 'route' => 'pager'],
            // ['kind' => 'failures', 'queue' => 'payments', 'threshold' => 1], // every failure, new or not
        ],

        // Routes for rules to name, beside mail, slack and webhook.
        'routes' => [
            // 'pager' => ['webhook' => env('PAGER_URL')],
        ],
    ],

    'metrics' => [
        'enabled' => env('QUEEN_METRICS_ENABLED'),
        'path' => env('QUEEN_METRICS_PATH'),
        'up_path' => env('QUEEN_MONITOR_UP_PATH'),
        'token' => env('QUEEN_METRICS_TOKEN'),
        'horizon_names' => env('QUEEN_MONITOR_HORIZON_NAMES'),
    ],

    'dashboard' => [
        'enabled' => env('QUEEN_DASHBOARD_ENABLED'),
        'path' => env('QUEEN_DASHBOARD_PATH'),
        'domain' => env('QUEEN_DASHBOARD_DOMAIN'),
        'middleware' => ['web'],
    ],

    'shutdown_grace' => env('QUEEN_SUPERVISOR_SHUTDOWN_GRACE'),

    // Where Queen's own supervisors publish their status.
    'supervisor_status' => [
        'enabled' => env('QUEEN_SUPERVISOR_REMOTE_STATUS'),
        'connection' => env('QUEEN_SUPERVISOR_REMOTE_STATUS_CONNECTION'),
        'namespace' => env('QUEEN_SUPERVISOR_REMOTE_STATUS_NAMESPACE'),
        'key' => env('QUEEN_SUPERVISOR_REMOTE_STATUS_KEY'),
    ],
];
