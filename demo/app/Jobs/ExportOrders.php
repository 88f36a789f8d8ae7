<?php

declare(strict_types=1);

namespace App\Jobs;

use App\Services\Warehouse;
use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Queue\Queueable;
use Illuminate\Support\Facades\Log;

/** Stuck in an HTTP call, it holds the only worker of its queue for minutes, and outlasts retry_after. */
final class ExportOrders implements ShouldQueue
{
    use Queueable;

    public int $timeout = 180;

    /** @return list<string> */
    public function tags(): array
    {
        return ['billing'];
    }

    public function handle(Warehouse $warehouse): void
    {
        Log::info('Wrote orders.csv; uploading it to the warehouse');
        $warehouse->upload('orders.csv');
    }
}
