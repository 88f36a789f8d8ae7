<?php

declare(strict_types=1);

// How long a whole `queen:check` of 1,000 queues with 25 jobs each takes, from PHP's start to its end: when all is calm,
// when every queue is first found late and unserved, and while that lasts. The baseline is Laravel's own
// `queue:monitor`, which gives the same figures but must be told the names, and judges and remembers nothing.
//
// Then how long each command takes to answer while a server hangs, beside its time while that server is well.

use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\Testbed;

require __DIR__ . '/../tests/e2e/bootstrap.php';

const ROUNDS = 5;

const QUEUES = 1000;

/** @return array{float, Process} Milliseconds, and the run. */
function timed(App $app, string ...$command): array
{
    $started = hrtime(true);
    $run = $app->artisan(...$command);

    return [(hrtime(true) - $started) / 1e6, $run];
}

function check_ms(App $app, int $alerts): float
{
    [$ms, $run] = timed($app, 'queen:check', '--json');
    $open = array_filter(array_column(json_decode($run->succeeded()->output(), true)['findings'], 'since'));

    return count($open) === $alerts ? $ms : throw new RuntimeException(count($open) . " open findings, not {$alerts}.");
}

$names = array_map(static fn($n) => "tenant-{$n}", range(1, QUEUES));
$slowest = 0.0;
printf("%-28s%14s%16s%10s\n", 'Median of ' . ROUNDS . ', in ms', 'queen:check', 'queue:monitor', 'ratio');
foreach (['redis', 'database'] as $driver) {
    $app = new App([
        'QUEEN_NOTIFY_MAIL' => 'ops@example.com',
        ...($driver === 'redis' ? Services::redisQueueEnv() : []),
    ]);
    $app->run(
        'DB::transaction(fn () => array_map(
        fn ($name) => Queue::bulk(array_fill(0, 25, new App\Queues\Chore), "", $name), '
        . var_export($names, true)
        . '))',
    );
    $times = [];
    for ($round = 0; $round < ROUNDS; $round++) {
        // Without the record of alerts, each round finds them anew.
        $app->run('
            Cache::flush();
            File::deleteDirectory(storage_path("queen-monitor"));
            File::deleteDirectory(storage_path("framework/cache/queen-monitor"))');
        $limits = static fn(int $seconds) => $app->env([
            'QUEEN_WAIT_THRESHOLD' => $seconds,
            'QUEEN_MONITOR_ALERT_NO_WORKERS_SECONDS' => $seconds,
        ]);
        $times['no alert due'][] = check_ms($limits(9000), 0);
        $times['baseline'][] = timed($app, 'queue:monitor', implode(',', $names), '--json')[0];
        sleep(1);
        // Each has two findings: no worker, and the long wait.
        $times['1,000 new incidents'][] = check_ms($limits(1), 2 * QUEUES);
        $times['1,000 still open'][] = check_ms($app, 2 * QUEUES);
    }
    $medians = collect($times)->map(static fn($samples) => collect($samples)->median());
    $baseline = $medians->pull('baseline');
    foreach ($medians as $case => $ms) {
        printf("%-32s%10.0f%16.0f%9.1fx\n", "{$driver}, {$case}", $ms, $baseline, $ms / $baseline);
        $slowest = max($slowest, $ms);
    }
}
printf("Slowest check: %.0f ms; the target is under 2000 ms.\n\n", $slowest);

$commands = ['status', 'check', 'doctor', 'queues', 'alerts', 'jobs'];
$row = static fn(string $case, array $cells) => vprintf(
    '%-32s' . str_repeat('%9s', count($cells)) . "\n",
    [$case, ...$cells],
);
$timesOf = static fn(App $app) => array_map(static fn($command) => round(
    timed($app, "queen:{$command}")[0],
), $commands);

$redis = new Process([
    'redis-server',
    '--bind',
    '127.0.0.1',
    '--port',
    $port = Testbed::freePort(),
    '--save',
    '',
], Testbed::folder());
$silent = stream_socket_server('tcp://127.0.0.1:0');
$silentPort = explode(':', stream_socket_get_name($silent, false))[1];
$onRedis = static fn(string ...$settings) => ['REDIS_PORT' => $port, ...array_fill_keys($settings, 'redis')];
$everything = $onRedis('QUEEN_MONITOR_STORE', 'QUEUE_CONNECTION', 'CACHE_STORE');

$row('One run, in ms', $commands);
$row('nothing hangs', $timesOf(new App($everything)));
$redis->signal(SIGSTOP);
$slowest = 0.0;
foreach ([
    'Redis: the store' => $onRedis('QUEEN_MONITOR_STORE'),
    'Redis: the queues' => $onRedis('QUEUE_CONNECTION'),
    'Redis: store, queues and cache' => $everything,
    'Queen: the store' => ['QUEEN_URL' => "http://127.0.0.1:{$silentPort}"],
    'PostgreSQL: queues and cache' => ['DB_CONNECTION' => 'pgsql', 'DB_HOST' => '127.0.0.1', 'DB_PORT' => $silentPort],
] as $case => $env) {
    $row($case, $times = $timesOf(new App(['QUEEN_NOTIFY_MAIL' => 'ops@example.com', ...$env])));
    $slowest = max($slowest, ...$times);
}
printf("Slowest answer: %.0f ms; the target is under 10000 ms.\n", $slowest);
