<?php

declare(strict_types=1);

use QueenMonitor\Native\Reports;

// The last release has functions in place of listeners.
if (class_exists(QueenMonitorListener::class)) {
    require_once __DIR__ . '/../../tests/phpt/attempts.inc';
    $play = static fn(string $payload, string $queue, bool $fails) => endJob(
        beginJob(new PlainJob($payload, $queue, 'redis')),
        $fails ? new RuntimeException('It broke') : null,
    );
} else {
    $play = static function (string $payload, string $queue, bool $fails): void {
        queen_monitor_attempt_started(1, 'redis', $queue, $payload, 1, 0);
        $fails
            ? queen_monitor_attempt_ended(1, 1 | 4 | 8, 'RuntimeException', __FILE__ . ':7', 'It broke')
            : queen_monitor_attempt_ended(1, 0, '', '', '');
    };
}

// Records `$attempts` over `$classes` and `$queues`, one in 100 a failure, and gives the milliseconds that it then
// takes to publish and fold them.
return static function (int $attempts, int $classes, int $queues, string $queuePrefix = 'queue-') use ($play): float {
    // Any question hands the extension its settings.
    app(Reports::class)->monitoredTags();
    // As `queue:listen` does, which has no flush thread to send anything early.
    queen_monitor_worker_started('{"listens":true}');
    for ($n = 0; $n < $attempts; $n++) {
        $class = 'App\Jobs\Import' . (intdiv($n, $queues) % $classes);
        $uuid = sprintf('0198c5a2-7b1e-4000-8000-%012x', $n);
        $payload = json_encode(['uuid' => $uuid, 'data' => ['commandName' => $class], 'queenDueAt' => time() * 1000]);
        $play($payload, $queuePrefix . ($n % $queues), ($n % 100) === 0);
    }
    queen_monitor_worker_stopping(false);

    $start = hrtime(true);
    $answer = queen_monitor_ask('{"ask":"refresh"}');
    $milliseconds = (hrtime(true) - $start) / 1e6;

    return $answer[0] === 'ok' && json_decode($answer[1])->warnings === []
        ? $milliseconds
        : throw new RuntimeException($answer[1]);
};
