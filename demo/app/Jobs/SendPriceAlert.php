<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Queue\Queueable;

/** A bug dispatches it for every customer, and the receipts wait behind the flood. */
final class SendPriceAlert implements ShouldQueue
{
    use Queueable;

    public function __construct(
        public int $customer,
    ) {}

    /** @return list<string> */
    public function tags(): array
    {
        return ["customer:{$this->customer}"];
    }

    public function handle(): void
    {
        usleep(200_000);
    }
}
