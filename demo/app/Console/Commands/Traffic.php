<?php

declare(strict_types=1);

namespace App\Console\Commands;

use App\Jobs;
use Illuminate\Console\Command;
use Illuminate\Contracts\Process\InvokedProcess;
use Illuminate\Support\Facades\Bus;
use Illuminate\Support\Facades\Cache;
use Illuminate\Support\Facades\Context;
use Illuminate\Support\Facades\Process;
use Illuminate\Support\Facades\Queue;
use QueenMonitor\Alerts\Incidents;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\JobFilter;
use QueenMonitor\Native\Requests\SilenceOrder;

final class Traffic extends Command
{
    protected $signature = 'demo:traffic';

    protected $description = "Dispatch a small shop's jobs until stopped";

    /** Seconds from the start. All but the mistyped queue come again in each round. bin/demo deploys between them. */
    private const ROUND = 900;
    private const CARRIER_DOWN = 45;
    private const NOISY_TENANT = 50;
    private const MISTYPED_QUEUE = 60;
    private const STUCK_EXPORT = 105;
    private const HUGE_IMAGE = 125;
    private const SUPPLIER_HANGS = 140;
    private const PAUSED_MAIL = 240;
    private const FLOOD = 400;
    private const SECOND_STUCK_EXPORT = 600;

    /** The shops that this installation hosts. The first is the noisy one. */
    private const TENANTS = ['mega-store', 'bakery', 'bike-shop', 'bookshop', 'florist', 'toy-store'];

    /** Kept, since a process ends with its object. */
    public ?InvokedProcess $cure = null;

    public function handle(Reports $reports, Incidents $incidents): never
    {
        foreach (['billing', 'customer:42'] as $tag) {
            $reports->monitorTag(tag: $tag);
        }
        $reason = 'The supplier is moving its servers';
        $incidents->silence(
            $reports,
            new SilenceOrder('failures', null, 'FetchSupplierFeed', '4 hours', $reason, 'the demo'),
        );
        Bus::batch(array_map(static fn(int $line): object => new Jobs\ImportProduct($line), range(1, 60)))
            ->name('Import the spring catalogue')
            ->onQueue('imports')
            ->allowFailures()
            ->dispatch();
        for ($second = 0;; $second++) {
            // Where spatie/laravel-multitenancy keeps it.
            Context::add('tenantId', self::TENANTS[random_int(0, count(self::TENANTS) - 1)]);
            $this->dispatchRoutine($second);
            Context::add('tenantId', self::TENANTS[0]);
            $this->makeTrouble($second % self::ROUND);
            if ($second === self::MISTYPED_QUEUE) {
                Jobs\SendReceipt::dispatch(42)->onQueue('mails');
            }
            sleep(1);
        }
    }

    /** Each of these ends by itself. */
    private function makeTrouble(int $second): void
    {
        match ($second) {
            self::CARRIER_DOWN => Cache::put('carrier-is-down', true, 25),
            // Some of what failed is retried, and the rest is left to the visitor.
            self::CARRIER_DOWN + 42 => $this->cure(
                'queen:retry',
                '--class=BookShipment',
                '--message=refused the connection',
                '--until=30s',
                '--per-second=5',
            ),
            self::STUCK_EXPORT, self::SECOND_STUCK_EXPORT => Jobs\ExportOrders::dispatch()->onQueue('reports'),
            // The visitor has a while to do each of these first.
            self::FLOOD + 90 => $this->cure('queen:waiting', 'database:mail', '--class=SendPriceAlert', '--hold'),
            self::FLOOD + 150 => $this->cure('queen:waiting', 'database:mail', '--class=SendPriceAlert', '--remove'),
            self::SECOND_STUCK_EXPORT + 75 => $this->stopExport(app(Reports::class)),
            self::FLOOD => Queue::bulk(
                array_map(static fn(int $customer): object => new Jobs\SendPriceAlert($customer), range(1, 3000)),
                queue: 'mail',
            ),
            self::NOISY_TENANT => Queue::bulk(
                array_map(static fn(): object => new Jobs\ResizeImage(12), range(1, 110)),
                queue: 'media',
            ),
            self::HUGE_IMAGE => Jobs\ResizeImage::dispatch(400)->onQueue('media'),
            self::SUPPLIER_HANGS => Jobs\FetchSupplierFeed::dispatch(true)->onQueue('media'),
            self::PAUSED_MAIL => Queue::pauseFor('database', 'mail', 60),
            default => null,
        };
    }

    private function stopExport(Reports $reports): void
    {
        $id = $reports->runningJobs(new JobFilter(class: 'ExportOrders'))->runs[0]->worker->job->jobId ?? null;
        if ($id !== null) {
            $this->cure('queen:stop', $id);
        }
    }

    private function cure(string ...$command): void
    {
        $this->cure = Process::start([PHP_BINARY, 'artisan', ...array_values($command), '--force']);
    }

    /** With its routine failures: a gateway that needs a retry, an expired card, and a limiter that puts jobs back. */
    private function dispatchRoutine(int $second): void
    {
        for ($left = random_int(2, 8); $left > 0; $left--) {
            Jobs\UpdateSearchIndex::dispatch();
        }
        for ($parcel = 0; $parcel < 3; $parcel++) {
            Jobs\BookShipment::dispatch(4000 + (3 * $second) + $parcel)->onQueue('shipping');
        }
        Jobs\SendReceipt::dispatch(random_int(40, 45))->onQueue('mail')->delay(random_int(0, 4));
        if (($second % 2) === 0) {
            Jobs\ChargeCustomer::dispatch(random_int(40, 45), ($second % 180) === 10)->onQueue('payments');
        }
        if (($second % 5) === 0) {
            Jobs\ResizeImage::dispatch(random_int(2, 12))->onQueue('media');
        }
        if (($second % 10) === 0) {
            Jobs\FetchSupplierFeed::dispatch(false)->onQueue('media');
        }
        if (($second % 15) === 1) {
            Jobs\BuildSalesReport::dispatch()->onQueue('reports');
        }
        for ($left = ($second % 20) === 0 ? 7 : 0; $left > 0; $left--) {
            Jobs\SyncContact::dispatch();
        }
    }
}
