<?php

declare(strict_types=1);

// A whole `queue:work` on empty Redis jobs, flush thread included, with counting on and off.

use Tests\Counting\Jobs;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;

require __DIR__ . '/../tests/e2e/bootstrap.php';

$app = new App([...Services::redisQueueEnv(), 'CACHE_STORE' => 'array']);
$class = Jobs::write($app, 'Nothing', '');

$work = static function (int $jobs, string $counting, array $under = []) use ($app, $class): array {
    $app->run("Queue::bulk(array_map(fn () => new {$class}(), range(1, {$jobs})))");
    $command = [...$under, PHP_BINARY, 'artisan', 'queue:work', '--quiet', "--max-jobs={$jobs}"];
    $before = Process::cpuMicroseconds();
    $worker = Process::run($command, $app->path, ['QUEEN_JOB_METRICS' => $counting], 900)->succeeded();
    preg_match('/I\s+refs:\s+([\d,]+)/', $worker->errors(), $counted);

    return [
        'cpu' => Process::cpuMicroseconds() - $before,
        'instructions' => (int) str_replace(',', '', $counted[1] ?? ''),
    ];
};

// The difference between a long run and a short one leaves out starting and stopping.
$valgrind = ['valgrind', '--tool=cachegrind', '--cache-sim=no', '--cachegrind-out-file=/dev/null'];
$instructions = static fn(string $counting) => (
    ($work(1100, $counting, $valgrind)['instructions'] - $work(100, $counting, $valgrind)['instructions']) / 1000
);
[$off, $on] = [$instructions('false'), $instructions('true')];
printf(
    "Instructions per job, outside the kernel: %s unmonitored, %s monitored: %+.1f%% (target: within 3%%)\n",
    number_format($off),
    number_format($on),
    100 * (($on / $off) - 1),
);

$rounds = collect(range(1, 7))->map(static fn() => [
    $work(5000, 'false')['cpu'] / 5000,
    $work(5000, 'true')['cpu'] / 5000,
]);
$added = $rounds->map(static fn(array $round) => 100 * (($round[1] / $round[0]) - 1));
printf(
    "CPU per job, kernel and start-up included: %.0f µs unmonitored; monitored %+.1f%% (median of 7 rounds, from %+.1f%% to %+.1f%%)\n",
    $rounds->median(0),
    $added->median(),
    $added->min(),
    $added->max(),
);
