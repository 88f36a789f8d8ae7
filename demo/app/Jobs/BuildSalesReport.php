<?php

declare(strict_types=1);

namespace App\Jobs;

use App\Services\SalesLedger;
use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Queue\Queueable;
use Illuminate\Support\Str;

/** Slow, for several reasons. */
final class BuildSalesReport implements ShouldQueue
{
    use Queueable;

    public function handle(SalesLedger $ledger): void
    {
        $ledger->revenue();
        for ($customer = 1; $customer <= 1200; $customer++) {
            $ledger->noteOn($customer);
        }
        $this->render();
        $this->waitForThePrinter();
    }

    private function render(): void
    {
        for ($row = 0; $row < 40_000; $row++) {
            gzdeflate(Str::headline("sales of customer_{$row}"));
        }
    }

    private function waitForThePrinter(): void
    {
        usleep(random_int(100, 600) * 1000);
    }
}
