<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Queue\Queueable;
use RuntimeException;

final class SendInvoice implements ShouldQueue
{
    use Queueable;

    public function __construct(
        public int $number,
    ) {}

    public function handle(): void
    {
        if ($this->number === 4) {
            throw new RuntimeException('No such customer');
        }
    }
}
