<?php

declare(strict_types=1);

use Illuminate\Bus\Dispatcher as Bus;
use Illuminate\Events\Dispatcher;
use Illuminate\Queue\Events\JobAttempted;
use Illuminate\Queue\Events\JobProcessed;
use Illuminate\Queue\Events\JobProcessing;
use Illuminate\Support\Facades\Redis;
use QueenMonitor\Recording\AttemptListener;
use QueenMonitor\Recording\WorkerListener;

$dispatchers = array_map(static fn() => new Dispatcher(app()), array_flip([
    'none',
    'empty',
    'ours',
    'php',
    'redis',
]));
app(WorkerListener::class)->listenTo($dispatchers['ours']);
app(AttemptListener::class)->listenTo($dispatchers['ours']);

// What Laravel itself charges for our three listeners and our pipe, when they do nothing.
$dispatchers['empty']->listen([JobProcessing::class, JobProcessed::class, JobAttempted::class], static fn() => null);
$piped = (new Bus(app()))->pipeThrough([static fn($command, $next) => $next($command)]);
$buses = ['ours' => app(Bus::class), 'empty' => $piped];

// The least that a recorder in PHP does: it keeps its sums in memory, and loses them with the process.
[$began, $sums] = [0, []];
$dispatchers['php']->listen(JobProcessing::class, static function () use (&$began) {
    $began = hrtime(true);
});
$dispatchers['php']->listen(JobProcessed::class, static function (JobProcessed $event) use (&$began, &$sums) {
    $sum = &$sums[$event->job->resolveName()];
    $sum = [($sum[0] ?? 0) + 1, ($sum[1] ?? 0) + hrtime(true) - $began, $event->job->payload()['tags'] ?? []];
});
$dispatchers['redis']->listen(JobProcessed::class, static function (JobProcessed $event) {
    Redis::pipeline(static function ($pipe) use ($event) {
        $pipe->hincrby('queues', $event->job->getQueue(), 1);
        $pipe->hincrby('classes', $event->job->resolveName(), 1);
    });
});

$rows = [];
foreach ([700 => 4, 10_000 => 25, 100_000 => 200] as $bytes => $target) {
    $jobOf = require __DIR__ . '/job.php';
    [$length, $play] = $jobOf($bytes);
    $times = [];
    for ($round = 0; $round < 21; $round++) {
        foreach ($dispatchers as $name => $dispatcher) {
            $jobs = in_array($name, ['none', 'empty', 'ours'], true) ? 4000 : intdiv(1_400_000, $bytes + 1000);
            // The package adds a pipe to the application's bus, and only ours must pay for that.
            $bus = $buses[$name] ?? new Bus(app());
            $start = hrtime(true);
            for ($job = 0; $job < $jobs; $job++) {
                $play($dispatcher, $bus);
            }
            $times[$name][] = ((hrtime(true) - $start) / $jobs) / 1000;
        }
    }
    $added = array_map(static fn(array $own) => collect($own)->map(
        static fn($time, $round) => $time - $times['none'][$round],
    )->median(), $times);
    $rows[] = ['bytes' => $length, 'target' => $target, ...$added];
}

return $rows;
