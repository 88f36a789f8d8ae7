<?php

declare(strict_types=1);

use Illuminate\Queue\Events;
use Illuminate\Queue\Jobs\RedisJob;

// Gives the events that a worker raises for one real Redis job whose payload is about `$bytes` long.
return static function (int $bytes): array {
    $line = static fn(int $n): array => ['sku' => "SKU-{$n}", 'title' => 'A "quoted" product name', 'cents' => $n * 7];
    App\Jobs\Invoice::dispatch(
        $bytes < 1000 ? str_repeat('x', $bytes - 560) : array_map($line, range(1, intdiv($bytes, 107))),
    );
    $job = Queue::pop();
    assert($job instanceof RedisJob, 'The queue is Redis.');

    return [
        new Events\JobPopping('redis', 'default'),
        new Events\JobProcessing('redis', $job),
        new Events\JobProcessed('redis', $job),
        new Events\JobAttempted('redis', $job),
    ];
};
