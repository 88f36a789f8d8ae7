<?php

declare(strict_types=1);

use Illuminate\Bus\Dispatcher as Bus;
use Illuminate\Events\Dispatcher;
use QueenMonitor\Counting\AttemptListener;
use QueenMonitor\Counting\WorkerListener;

$private = static fn(): int => (int) preg_replace(
    '/.*RssAnon:\s*(\d+).*/s',
    '$1',
    file_get_contents('/proc/self/status'),
);
$jobOf = require __DIR__ . '/job.php';
[, $play] = $jobOf(700);
$dispatcher = new Dispatcher(app());
app(WorkerListener::class)->listenTo($dispatcher);
app(AttemptListener::class)->listenTo($dispatcher);

[$before, $held] = [$private(), []];
for ($attempts = 1; $attempts <= 1_000_000; $attempts++) {
    $play($dispatcher, app(Bus::class));
    if (($attempts % 250_000) === 0) {
        // Long enough for the flush thread to read and publish each quarter.
        sleep(8);
        $held[$attempts] = $private() - $before;
    }
}

return $held;
