<?php

declare(strict_types=1);

use Illuminate\Bus\Dispatcher as Bus;
use Illuminate\Events\Dispatcher;
use Illuminate\Queue\Events;
use Illuminate\Queue\Jobs\RedisJob;

// Makes one real Redis job whose payload is about `$bytes` long. Gives its true length, and a function that plays it as
// a worker does: the events, and between them its `handle()` through a command bus. Without that it counts as skipped.
return static function (int $bytes): array {
    $line = static fn(int $n): array => ['sku' => "SKU-{$n}", 'title' => 'A "quoted" product name', 'cents' => $n * 7];
    $command = new App\Jobs\Invoice(
        $bytes < 1000 ? str_repeat('x', $bytes - 560) : array_map($line, range(1, intdiv($bytes, 107))),
    );
    dispatch($command);
    $job = Queue::pop();
    assert($job instanceof RedisJob, 'The queue is Redis.');
    $job->delete();
    [$popping, $processing, $processed, $attempted] = [
        new Events\JobPopping('redis', 'default'),
        new Events\JobProcessing('redis', $job),
        new Events\JobProcessed('redis', $job),
        new Events\JobAttempted('redis', $job),
    ];

    return [
        strlen($job->getRawBody()),
        static function (Dispatcher $events, Bus $bus) use ($popping, $processing, $command, $processed, $attempted) {
            $events->dispatch($popping);
            $events->dispatch($processing);
            $bus->dispatchNow($command);
            $events->dispatch($processed);
            $events->dispatch($attempted);
        },
    ];
};
