<?php

declare(strict_types=1);

// What monitoring adds to one job on the worker's own thread, through Laravel's dispatcher, and the memory it holds.

use Tests\Counting\Jobs;
use Tests\Support\App;
use Tests\Support\Services;

require __DIR__ . '/../tests/e2e/bootstrap.php';

$app = new App(Services::redisQueueEnv());
Jobs::write($app, 'Invoice', '');
$measure = static fn(string $part): array => $app->run("return require '" . __DIR__ . "/per_job/{$part}.php'");

echo "Microseconds added per job: median of 21 interleaved rounds, less a dispatcher with no listeners.\n\n";
printf("%9s %8s %14s %16s %8s %12s\n", 'payload', 'ours', 'PHP recorder', 'Redis pipeline', 'target', 'empty hooks');
foreach ($measure('listeners') as $row) {
    ['ours' => $ours, 'php' => $php, 'redis' => $redis] = $row;
    printf(
        "%6.1f KB %8.2f %7.1f %5.1fx %9.1f %5.0fx %7dx %12.2f\n",
        $row['bytes'] / 1000,
        $ours,
        $php,
        $php / $ours,
        $redis,
        $redis / $ours,
        $row['target'],
        $row['empty'],
    );
}

$throwing = $measure('throwing');
echo "\nMicroseconds added to an attempt that throws, with {$throwing['frames']} frames (target: under 100):\n";
foreach ($throwing['rows'] as $message => ['ours' => $ours, 'report' => $report]) {
    printf("%22s %6.1f, %.2f of Laravel's report to its log (%.0f)\n", $message, $ours, $ours / $report, $report);
}

$class = Jobs::write($app, 'Eventful', "require '" . __DIR__ . "/per_job/events.php';");
$app->run("Queue::push(new {$class})");
$app->artisan('queue:work', '--stop-when-empty', '--sleep=0');
$events = json_decode($app->read('storage/events.json'), true);
echo "\nMicroseconds for an event inside an attempt, with Laravel's dispatch of it:\n";
foreach ([
    ['query', 'empty query listener', 1.5],
    ['line',  'line to a file',       0.25],
] as [$own, $baseline, $target]) {
    $figures = [$own, $events[$own], $events[$own] / $events[$baseline], $baseline, $events[$baseline], $target];
    vprintf("%22s %6.2f, %.2f of one %s (%.2f); the target is %.2f\n", $figures);
}

$memory = $measure('memory');
echo "\nPrivate memory above the same process before it was monitored (target: flat, under 8 MB):\n";
foreach ($memory as $attempts => $kilobytes) {
    printf("%12s attempts %6.2f MB\n", number_format($attempts), $kilobytes / 1024);
}
