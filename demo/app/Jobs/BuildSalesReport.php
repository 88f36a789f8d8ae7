<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Queue\Queueable;

/** Slow. */
final class BuildSalesReport implements ShouldQueue
{
    use Queueable;

    public function handle(): void
    {
        usleep(random_int(3000, 8000) * 1000);
    }
}
