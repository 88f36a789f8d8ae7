<?php

declare(strict_types=1);

use Illuminate\Bus\Dispatcher as Bus;
use Illuminate\Events\Dispatcher;
use QueenMonitor\Counting\AttemptListener;
use QueenMonitor\Counting\WorkerListener;

// Gives the microseconds that the package's listeners add to one job, on the worker's own thread.
$dispatchers = ['none' => new Dispatcher(app()), 'ours' => new Dispatcher(app())];
app(WorkerListener::class)->listenTo($dispatchers['ours']);
app(AttemptListener::class)->listenTo($dispatchers['ours']);
$jobOf = require __DIR__ . '/../per_job/job.php';
[, $play] = $jobOf(700);

$time = static function (Dispatcher $dispatcher, Bus $bus) use ($play): float {
    $start = hrtime(true);
    for ($job = 0; $job < 2000; $job++) {
        $play($dispatcher, $bus);
    }

    return (hrtime(true) - $start) / 2e6;
};

return collect(range(1, 11))->map(
    static fn() => $time($dispatchers['ours'], app(Bus::class)) - $time($dispatchers['none'], new Bus(app())),
)->median();
