<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Queue\Queueable;

/** Fast and frequent, until a release gives it more to do. */
final class UpdateSearchIndex implements ShouldQueue
{
    use Queueable;

    public function handle(): void
    {
        usleep(random_int(2, 25) * 1000);
        if (config('queen-monitor.release') === 'v1.5.0') {
            $this->lookUpSynonyms();
        }
    }

    private function lookUpSynonyms(): void
    {
        usleep(random_int(30, 50) * 1000);
    }
}
