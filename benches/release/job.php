<?php

declare(strict_types=1);

use Illuminate\Bus\Dispatcher as Bus;
use Illuminate\Events\Dispatcher;

// Gives the microseconds that the package's listeners add to one job, on the worker's own thread.
$dispatchers = ['none' => new Dispatcher(app()), 'ours' => new Dispatcher(app())];
// This runs on the last release too, which has its listeners in another folder.
$folder = class_exists('QueenMonitor\Counting\WorkerListener') ? 'Counting' : 'Recording';
app("QueenMonitor\\{$folder}\\WorkerListener")->listenTo($dispatchers['ours']);
app("QueenMonitor\\{$folder}\\AttemptListener")->listenTo($dispatchers['ours']);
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
