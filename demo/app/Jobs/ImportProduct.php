<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Bus\Batchable;
use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Queue\Queueable;
use Illuminate\Queue\Middleware\SkipIfBatchCancelled;
use UnexpectedValueException;

/** One line of a batch. A few lines are bad. */
final class ImportProduct implements ShouldQueue
{
    use Batchable;
    use Queueable;

    public function __construct(
        public int $line,
    ) {}

    /** @return list<object> */
    public function middleware(): array
    {
        return [new SkipIfBatchCancelled()];
    }

    public function handle(): void
    {
        usleep(random_int(200, 400) * 1000);
        if (($this->line % 70) === 9) {
            throw new UnexpectedValueException("Line {$this->line} has no price.");
        }
    }
}
