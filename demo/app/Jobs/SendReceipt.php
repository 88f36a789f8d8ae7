<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Queue\Queueable;

/** Steady, and tagged with its customer. After a release it leaks every receipt that it renders. */
final class SendReceipt implements ShouldQueue
{
    use Queueable;

    /** @var list<string> */
    private static array $rendered = [];

    public function __construct(
        public int $customer,
    ) {}

    /** @return list<string> */
    public function tags(): array
    {
        return ['billing', "customer:{$this->customer}"];
    }

    public function handle(): void
    {
        if (config('queen-monitor.release') === 'v1.5.0') {
            self::$rendered[] = str_repeat('receipt ', 100_000);
        }
        usleep(random_int(60, 240) * 1000);
    }
}
