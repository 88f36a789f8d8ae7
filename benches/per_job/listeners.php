<?php

declare(strict_types=1);

use Illuminate\Bus\Dispatcher as Bus;
use Illuminate\Events\Dispatcher;
use Illuminate\Queue\Events\JobProcessed;
use Illuminate\Queue\Events\JobProcessing;
use Illuminate\Support\Facades\Redis;
use QueenMonitor\Counting\AttemptListener;
use QueenMonitor\Counting\WorkerListener;

$dispatchers = array_map(static fn() => new Dispatcher(app()), array_flip(['none', 'floor', 'ours', 'php', 'redis']));
app(WorkerListener::class)->listenTo($dispatchers['ours']);
app(AttemptListener::class)->listenTo($dispatchers['ours']);

// The least that any recorder does whose counts outlive kill -9: a write before the job and a write after it.
$file = fopen(storage_path('floor'), 'a');
$record = str_repeat('x', 80);
$dispatchers['floor']->listen([JobProcessing::class, JobProcessed::class], static fn() => fwrite($file, $record));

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
foreach ([700 => 3, 10_000 => 10, 100_000 => 40] as $bytes => $target) {
    $jobOf = require __DIR__ . '/job.php';
    [$length, $play] = $jobOf($bytes);
    $times = [];
    for ($round = 0; $round < 21; $round++) {
        foreach ($dispatchers as $name => $dispatcher) {
            $jobs = in_array($name, ['none', 'floor', 'ours'], true) ? 4000 : intdiv(1_400_000, $bytes + 1000);
            // The package adds a pipe to the application's bus, and only ours must pay for that.
            $bus = $name === 'ours' ? app(Bus::class) : new Bus(app());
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
