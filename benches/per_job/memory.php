<?php

declare(strict_types=1);

use Illuminate\Bus\Dispatcher as Bus;
use Illuminate\Events\Dispatcher;
use QueenMonitor\Recording\AttemptListener;
use QueenMonitor\Recording\WorkerListener;

// With the journal's window, which is a file's pages but no other process's.
$private = static function (): int {
    $maps = file_get_contents('/proc/self/smaps');
    preg_match_all('/^Anonymous:\s*(\d+)/m', $maps, $anonymous);
    preg_match('/\.journal\nSize:\s*(\d+)/', $maps, $window);

    return array_sum($anonymous[1]) + (int) ($window[1] ?? 0);
};
$jobOf = require __DIR__ . '/job.php';
[, $play] = $jobOf(700);
$dispatcher = new Dispatcher(app());
app(WorkerListener::class)->listenTo($dispatcher);
app(AttemptListener::class)->listenTo($dispatcher);

[$before, $held] = [$private(), []];
for ($attempts = 1; $attempts <= 1_000_000; $attempts++) {
    $play($dispatcher, app(Bus::class));
    if (($attempts % 250_000) === 0) {
        // Until each quarter has been sent and written to the history, and a later send has given the memory back.
        sleep(11);
        while (glob(storage_path('queen-monitor/spool-*/*.history')) !== []) {
            sleep(1);
        }
        sleep(11);
        $held[$attempts] = $private() - $before;
    }
}

return $held;
