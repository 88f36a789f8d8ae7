<?php

declare(strict_types=1);

namespace App\Console\Commands;

use App\Jobs;
use Illuminate\Console\Command;
use Illuminate\Contracts\Process\InvokedProcess;
use Illuminate\Support\Facades\Bus;
use Illuminate\Support\Facades\Cache;
use Illuminate\Support\Facades\Process;
use Illuminate\Support\Facades\Queue;
use QueenMonitor\Alerts\Incidents;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\SilenceOrder;

final class Traffic extends Command
{
    protected $signature = 'demo:traffic';

    protected $description = "Dispatch a small shop's jobs until stopped";

    /** Kept, since a process ends with its object. */
    public ?InvokedProcess $retry = null;

    public function handle(Reports $reports, Incidents $incidents): never
    {
        foreach (['billing', 'customer:42'] as $tag) {
            $reports->monitorTag(tag: $tag);
        }

        $incidents->silence(
            $reports,
            new SilenceOrder(
                'failures',
                null,
                'FetchSupplierFeed',
                '4 hours',
                'The supplier is moving its servers',
                'the demo',
            ),
        );
        // A mistyped queue, which no worker serves.
        Jobs\SendReceipt::dispatch(42)->onQueue('mails');

        Bus::batch(array_map(static fn(int $line): object => new Jobs\ImportProduct($line), range(1, 200)))
            ->name('Import the spring catalogue')
            ->onQueue('imports')
            ->allowFailures()
            ->dispatch();

        for ($second = 0;; $second++) {
            $this->dispatchFor($second);
            $this->holdUpQueues($second);
            $this->shipThroughAnOutage($second);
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

    /** The carrier is down for 25 seconds. Some of what failed is retried, and the rest is left to the visitor. */
    private function shipThroughAnOutage(int $second): void
    {
        for ($parcel = 0; $parcel < (($second % 600) < 30 ? 8 : 1); $parcel++) {
            Jobs\BookShipment::dispatch(4000 + (8 * $second) + $parcel)->onQueue('shipping');
        }
        if (($second % 600) === 3) {
            Cache::put('carrier-is-down', true, 25);
        }
        if (($second % 600) === 45) {
            $this->retry = Process::start([
                PHP_BINARY,
                'artisan',
                'queen:retry',
                '--class=BookShipment',
                '--message=refused the connection',
                '--until=30s',
                '--per-second=5',
                '--force',
            ]);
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
