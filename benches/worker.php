<?php

declare(strict_types=1);

// A whole `queue:work` on Redis jobs that make one query, against the same application without the package.

use Tests\Counting\Instructions;
use Tests\Support\App;
use Tests\Support\Process;

require __DIR__ . '/../tests/e2e/bootstrap.php';

$bare = Instructions::bareApp();
echo "Instructions for each job, outside the kernel (target: 45,000 added on all threads)\n";
$row = static fn(string $what, int $base, array $own) => printf(
    "  %-46s %9s; added on all threads %7s, on the job's own %7s\n",
    $what,
    ...array_map(number_format(...), [$base, $own['all'] - $base, $own['own'] - $base]),
);
$opcache = ['-d', 'opcache.enable_cli=1'];
$row('Every default', $base = Instructions::perJob($bare)['own'], Instructions::perJob(Instructions::monitoredApp()));
$row(
    'With OPcache',
    Instructions::perJob($bare, $opcache)['own'],
    Instructions::perJob(Instructions::monitoredApp(), $opcache),
);

// The sampler goes by the clock, and under Valgrind a job takes some 20 times as long.
$sampledAsOften = Instructions::monitoredApp()->env(['QUEEN_MONITOR_SAMPLER_RATE' => 1]);
$row('With as many samples a job as at full speed', $base, Instructions::perJob($sampledAsOften));

// What Laravel itself charges for our listeners, our pipe and our stamp, when they do nothing.
$empty = Instructions::bareApp()->write('routes/console.php', <<<'PHP'
    <?php
    use Illuminate\Queue\Events;
    Event::listen([Events\JobProcessing::class, Events\JobProcessed::class, Events\JobAttempted::class], gettype(...));
    Event::listen(Illuminate\Database\Events\QueryExecuted::class, gettype(...));
    Bus::pipeThrough([static fn ($command, $next) => $next($command)]);
    Queue::createPayloadUsing(static fn () => ['queenDueAt' => 1_700_000_000_000]);
    PHP);
$row('Floor: hooks that do nothing', $base, Instructions::perJob($empty));

$microseconds = static function (App $app): float {
    $app->run('foreach (range(1, 5000) as $_) App\Jobs\Queries::dispatch()');
    $before = Process::cpuMicroseconds();
    $app->artisan('queue:work', '--quiet', '--max-jobs=5000')->succeeded();

    return (Process::cpuMicroseconds() - $before) / 5000;
};
$apps = [$bare, Instructions::monitoredApp()];
$rounds = collect(range(1, 7))->map(static fn() => array_map($microseconds, $apps));
$added = $rounds->map(static fn(array $round) => 100 * (($round[1] / $round[0]) - 1));
printf(
    "CPU per job, kernel and start-up included: %.0f µs unmonitored; monitored %+.1f%% (median of 7 rounds, from %+.1f%% to %+.1f%%)\n",
    $rounds->median(0),
    $added->median(),
    $added->min(),
    $added->max(),
);
