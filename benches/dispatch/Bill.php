<?php

declare(strict_types=1);

namespace App;

use App\Tags\Customer;
use App\Tags\Invoice;
use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Queue\Queueable;

final class Bill implements ShouldQueue
{
    use Queueable;

    public function __construct(
        public Customer $customer,
        public Invoice $invoice,
    ) {}

    public function handle(): void {}
}
