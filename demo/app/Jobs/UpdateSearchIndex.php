<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Queue\Queueable;

/** Fast and frequent. */
final class UpdateSearchIndex implements ShouldQueue
{
    use Queueable;

    public function handle(): void
    {
        usleep(random_int(2, 25) * 1000);
    }
}
