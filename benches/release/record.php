<?php

declare(strict_types=1);

use QueenMonitor\Native\Reports;

// Records `$attempts` over `$classes` and `$queues`, one in 100 a failure, and gives the milliseconds that it then
// takes to publish and fold them.
return static function (int $attempts, int $classes, int $queues, string $queuePrefix = 'queue-'): float {
    // Any question hands the extension its settings.
    app(Reports::class)->monitoredTags();
    // As `queue:listen` does, which has no flush thread to send anything early.
    queen_monitor_worker_started('{"listens":true}');
    $failedByThrowing = 1 | 4 | 8;
    for ($n = 0; $n < $attempts; $n++) {
        $class = 'App\Jobs\Import' . (intdiv($n, $queues) % $classes);
        $payload = json_encode(['uuid' => "job-{$n}", 'data' => ['commandName' => $class]]);
        queen_monitor_attempt_started(1, 'redis', $queuePrefix . ($n % $queues), $payload, 1, time());
        ($n % 100) === 0
            ? queen_monitor_attempt_ended(1, $failedByThrowing, 'RuntimeException', 'app/Import.php:7', 'It broke')
            : queen_monitor_attempt_ended(1, 0, '', '', '');
    }
    queen_monitor_worker_stopping(false);

    $start = hrtime(true);
    $answer = queen_monitor_ask('{"ask":"refresh"}');
    $milliseconds = (hrtime(true) - $start) / 1e6;

    return $answer[0] === 'ok' && json_decode($answer[1])->warnings === []
        ? $milliseconds
        : throw new RuntimeException($answer[1]);
};
