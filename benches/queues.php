<?php

declare(strict_types=1);

// How long it takes to find and measure 1, 5 and 1,000 queues of 25 jobs each, none of which a worker has served.
// The baseline is Laravel's own `size()` of each, which gives one figure of the four and must be told the names.

use Tests\Support\App;
use Tests\Support\Services;

require __DIR__ . '/../tests/e2e/bootstrap.php';

const ROUNDS = 9;

printf("%-24s%10s%10s%10s\n", 'Median of ' . ROUNDS . ', in ms', 'ours', 'size()', 'ratio');
foreach (['redis', 'database'] as $driver) {
    foreach ([1, 5, 1000] as $queues) {
        $app = new App($driver === 'redis' ? Services::redisQueueEnv() : []);
        [$ours, $baseline] = $app->run(
            '
            $names = array_map(fn ($n) => "tenant-{$n}", range(1, '
            . $queues
            . '));
            DB::transaction(fn () => array_map(fn ($name) => Queue::bulk(array_fill(0, 25, new App\Queues\Chore), "", $name), $names));
            $time = function ($work) { $started = hrtime(true); $work(); return (hrtime(true) - $started) / 1e6; };
            $rounds = collect(range(1, '
            . ROUNDS
            . '))->map(fn () => [
                $time(function () use ($names) {
                    app()->forgetScopedInstances();
                    $facts = app(QueenMonitor\Sources\Queues\QueueReport::class)->gather(app(QueenMonitor\Native\Reports::class));
                    throw_if(collect($facts->queues)->sum("pending") !== 25 * count($names), "Jobs were missed.");
                }),
                $time(fn () => array_map(Queue::size(...), $names)),
            ]);
            return [$rounds->median(0), $rounds->median(1)];',
        );
        printf("%-24s%10.1f%10.1f%9.1fx\n", "{$driver}, {$queues}", $ours, $baseline, $ours / $baseline);
    }
}
