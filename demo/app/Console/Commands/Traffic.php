<?php

declare(strict_types=1);

namespace App\Console\Commands;

use App\Jobs;
use Illuminate\Console\Command;
use Illuminate\Support\Facades\Queue;
use QueenMonitor\Alerts\Incidents;
use QueenMonitor\Native\Reports;

final class Traffic extends Command
{
    protected $signature = 'demo:traffic';

    protected $description = "Dispatch a small shop's jobs until stopped";

    public function handle(Reports $reports, Incidents $incidents): never
    {
        foreach (['billing', 'customer:42'] as $tag) {
            $reports->monitorTag(['tag' => $tag]);
        }

        $incidents->silence(
            $reports,
            'failures',
            null,
            'FetchSupplierFeed',
            '4 hours',
            'The supplier is moving its servers',
            'the demo',
        );
        // A mistyped queue, which no worker serves.
        Jobs\SendReceipt::dispatch(42)->onQueue('mails');

        for ($second = 0;; $second++) {
            $this->dispatchFor($second);
            $this->holdUpQueues($second);
            sleep(1);
        }
    }

    /** Each of these opens an incident, which ends by itself. */
    private function holdUpQueues(int $second): void
    {
        if (($second % 600) === 15) {
            Queue::pauseFor('database', 'mail', 60);
        }
        if (($second % 420) === 45) {
            Jobs\ExportOrders::dispatch()->onQueue('reports');
        }
    }

    /** Every kind of trouble comes in the first seconds, and then now and again. */
    private function dispatchFor(int $second): void
    {
        for ($left = random_int(2, 8); $left > 0; $left--) {
            Jobs\UpdateSearchIndex::dispatch();
        }
        Jobs\SendReceipt::dispatch(random_int(40, 45))->onQueue('mail')->delay(random_int(0, 4));

        if (($second % 2) === 0) {
            Jobs\ChargeCustomer::dispatch(random_int(40, 45), ($second % 90) === 2)->onQueue('payments');
        }
        if (($second % 5) === 0) {
            Jobs\ResizeImage::dispatch(($second % 180) === 0 ? 400 : random_int(2, 12))->onQueue('media');
        }
        if (($second % 10) === 0) {
            Jobs\FetchSupplierFeed::dispatch(($second % 150) === 0)->onQueue('media');
        }
        if (($second % 15) === 1) {
            Jobs\BuildSalesReport::dispatch()->onQueue('reports');
        }
        for ($left = ($second % 20) === 0 ? 7 : 0; $left > 0; $left--) {
            Jobs\SyncContact::dispatch();
        }
    }
}
