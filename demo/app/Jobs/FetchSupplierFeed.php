<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Queue\Queueable;

/** Runs into its timeout whenever the supplier hangs. */
final class FetchSupplierFeed implements ShouldQueue
{
    use Queueable;

    public int $tries = 2;

    public int $timeout = 2;

    public function __construct(
        public bool $supplierHangs,
    ) {}

    public function handle(): void
    {
        usleep(($this->supplierHangs ? 30_000 : random_int(300, 900)) * 1000);
    }
}
