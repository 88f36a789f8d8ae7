<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Queue\Queueable;
use Illuminate\Queue\Middleware\RateLimited;

/** Rate-limited: it comes in bursts, and is released until the limiter lets it through. */
final class SyncContact implements ShouldQueue
{
    use Queueable;

    public int $tries = 20;

    /** @return list<object> */
    public function middleware(): array
    {
        return [new RateLimited('crm')];
    }

    public function handle(): void
    {
        usleep(random_int(40, 120) * 1000);
    }
}
