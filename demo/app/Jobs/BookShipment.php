<?php

declare(strict_types=1);

namespace App\Jobs;

use App\Exceptions\CarrierUnavailable;
use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Queue\Queueable;
use Illuminate\Support\Facades\Cache;

/** Fails for good while the carrier is down. */
final class BookShipment implements ShouldQueue
{
    use Queueable;

    public function __construct(
        public int $order,
        public string $recipient = 'customer@example.com',
    ) {}

    /** @return list<string> */
    public function tags(): array
    {
        return ["order:{$this->order}"];
    }

    public function handle(): void
    {
        if (Cache::has('carrier-is-down')) {
            throw new CarrierUnavailable("The carrier refused the connection for order {$this->order}.");
        }
        usleep(random_int(40, 120) * 1000);
    }
}
