<?php

declare(strict_types=1);

// A whole `queue:work` on empty Redis jobs, flush thread included, with counting on and off.

use Tests\Counting\Jobs;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;

require __DIR__ . '/../tests/e2e/bootstrap.php';

const UNMONITORED = ['QUEEN_JOB_METRICS' => 'false'];

$app = new App([...Services::redisQueueEnv(), 'CACHE_STORE' => 'array']);
$class = Jobs::write($app, 'Nothing', '');

// What Laravel itself charges for our listeners and our pipe, when they do nothing.
$app->write('routes/console.php', <<<'PHP'
    <?php
    use Illuminate\Queue\Events;
    if (getenv('EMPTY_HOOKS')) {
        $heard = [Events\JobProcessing::class, Events\JobProcessed::class, Events\JobAttempted::class];
        Event::listen($heard, static fn () => null);
        Bus::pipeThrough([static fn ($command, $next) => $next($command)]);
    }
    PHP);

$work = static function (int $jobs, array $env, array $under = []) use ($app, $class): array {
    $app->run("Queue::bulk(array_map(fn () => new {$class}(), range(1, {$jobs})))");
    $command = [...$under, PHP_BINARY, 'artisan', 'queue:work', '--quiet', "--max-jobs={$jobs}"];
    $before = Process::cpuMicroseconds();
    $worker = Process::run($command, $app->path, $env, 900)->succeeded();
    preg_match('/I\s+refs:\s+([\d,]+)/', $worker->errors(), $counted);

    return [
        'cpu' => Process::cpuMicroseconds() - $before,
        'instructions' => (int) str_replace(',', '', $counted[1] ?? ''),
    ];
};

// The difference between a long run and a short one leaves out starting and stopping.
$valgrind = ['valgrind', '--tool=cachegrind', '--cache-sim=no', '--cachegrind-out-file=/dev/null'];
$instructions = static fn(array $env) => (
    ($work(1100, $env, $valgrind)['instructions'] - $work(100, $env, $valgrind)['instructions']) / 1000
);
[$off, $empty, $on] = array_map($instructions, [UNMONITORED, [...UNMONITORED, 'EMPTY_HOOKS' => '1'], []]);
printf(
    "Instructions per job, outside the kernel: %s unmonitored, %s monitored: %+.1f%% (target: within 2%%); empty hooks %+.1f%%\n",
    number_format($off),
    number_format($on),
    100 * (($on / $off) - 1),
    100 * (($empty / $off) - 1),
);

$rounds = collect(range(1, 7))->map(static fn() => [
    $work(5000, UNMONITORED)['cpu'] / 5000,
    $work(5000, [])['cpu'] / 5000,
]);
$added = $rounds->map(static fn(array $round) => 100 * (($round[1] / $round[0]) - 1));
printf(
    "CPU per job, kernel and start-up included: %.0f µs unmonitored; monitored %+.1f%% (median of 7 rounds, from %+.1f%% to %+.1f%%)\n",
    $rounds->median(0),
    $added->median(),
    $added->min(),
    $added->max(),
);
