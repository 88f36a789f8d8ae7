<?php

declare(strict_types=1);

use Illuminate\Events\Dispatcher;
use QueenMonitor\Counting\AttemptListener;
use QueenMonitor\Counting\WorkerListener;

// Gives the microseconds that the package's listeners add to one job, on the worker's own thread.
$dispatchers = ['none' => new Dispatcher(app()), 'ours' => new Dispatcher(app())];
app(WorkerListener::class)->listenTo($dispatchers['ours']);
app(AttemptListener::class)->listenTo($dispatchers['ours']);
$eventsOf = require __DIR__ . '/../per_job/events.php';
$events = $eventsOf(700);

$time = static function (Dispatcher $dispatcher) use ($events): float {
    $start = hrtime(true);
    for ($job = 0; $job < 2000; $job++) {
        foreach ($events as $event) {
            $dispatcher->dispatch($event);
        }
    }

    return (hrtime(true) - $start) / 2e6;
};

return collect(range(1, 11))->map(static fn() => $time($dispatchers['ours']) - $time($dispatchers['none']))->median();
