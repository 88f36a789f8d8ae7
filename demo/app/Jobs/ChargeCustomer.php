<?php

declare(strict_types=1);

namespace App\Jobs;

use App\Exceptions\CardDeclined;
use App\Exceptions\GatewayUnavailable;
use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Queue\Queueable;
use Illuminate\Support\Facades\DB;
use Illuminate\Support\Facades\Log;

/** Flaky: most errors pass on a retry, but an expired card never does. */
final class ChargeCustomer implements ShouldQueue
{
    use Queueable;

    public int $tries = 3;

    public int $backoff = 2;

    public function __construct(
        public int $customer,
        public bool $cardHasExpired,
    ) {}

    /** @return list<string> */
    public function tags(): array
    {
        return ['billing', "customer:{$this->customer}"];
    }

    public function handle(): void
    {
        Log::info("Charging customer {$this->customer}");
        DB::table('failed_jobs')->where('queue', 'payments')->exists();
        usleep(random_int(150, 500) * 1000);

        if (random_int(1, 4) === 1) {
            Log::warning('The payment gateway is not answering; the charge will be tried again');
            throw new GatewayUnavailable('The payment gateway answered 503 Service Unavailable.');
        }
        if ($this->cardHasExpired) {
            $this->fail(new CardDeclined("The card of customer {$this->customer} has expired."));
        }
    }
}
