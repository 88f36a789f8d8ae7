<?php

declare(strict_types=1);

namespace Tests\Metrics;

use PHPUnit\Framework\Attributes\DataProviderExternal;
use PHPUnit\Framework\Attributes\Group;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\TestCase;

final class PageTest extends TestCase
{
    #[DataProviderExternal(Services::class, 'everyStore')]
    public function testPromtoolAcceptsAwkwardNames(string $store): void
    {
        $app = $this->app([...Scrape::ENV, 'QUEEN_MONITOR_HORIZON_NAMES' => 'true', ...Services::storeEnv($store)]);
        $queue = "naïve \"q\"\\n\n日本";
        $app->run(
            '$queue = ' . var_export($queue, true) . ';
            Queue::pushOn($queue, new App\Queues\Chore);
            Queue::pushOn($queue, "Größe\\\\\"Job\"\n2@handle");
            Queue::pushOn("not \xff text", new App\Queues\Chore);',
        );
        $app->work("--queue={$queue}")->succeeded();

        $scrape = new Scrape($app->serve());

        $app->write('page', $scrape->body);
        $this->assertSame(
            '',
            Process::run(['sh', '-c', 'promtool check metrics <page'], $app->path)->succeeded()->text(),
        );
        $labels = 'connection="database",queue="naïve \"q\"\\\\n\n日本"';
        $this->assertSame(
            [
                'queen_job_attempts_total{' . $labels . ',job_class="App\\\\Queues\\\\Chore",outcome="processed"}' => 1,
                'queen_job_attempts_total{' . $labels . ',job_class="Größe\\\\\"Job\"\n2",outcome="failed"}' => 1,
            ],
            array_filter($scrape->samples('queen_job_attempts_total')),
        );
        $this->assertSame(1, $scrape->sum('queen_queue_pending_jobs'));
    }

    public function testAFailoverWorkerServesTheQueueThatItsJobsAreIn(): void
    {
        $app = $this->app([...Scrape::ENV, 'QUEUE_CONNECTION' => 'failover']);
        $app->run(
            'Queue::push(new App\Queues\Chore); Queue::push(new App\Queues\Chore("hang")); Queue::push(new App\Queues\Chore)',
        );
        $app->start('queue:work', '--timeout=0');
        $site = $app->serve();

        $this->eventually(fn() => $this->assertSame(
            [
                'queen_job_duration_seconds_count{connection="database",queue="default",job_class="App\\\\Queues\\\\Chore"}' => 1,
                'queen_queue_workers{connection="database",queue="default"}' => 1,
                'queen_worker_processes{state="busy"}' => 1,
                'queen_worker_processes{state="between_jobs"}' => 0,
                'queen_worker_processes{state="idle"}' => 0,
                'queen_worker_processes{state="paused"}' => 0,
                'queen_queue_depth{connection="database",consumer_group="laravel",queue="default"}' => 2,
            ],
            (new Scrape($site))->samples(
                'queen_job_duration_seconds_count',
                'queen_queue_workers',
                'queen_worker_processes',
                'queen_queue_depth',
            ),
        ));
        $this->assertSame(
            [['database', 1]],
            array_map(static fn($row) => [$row['connection'], $row['workers']], $app->json('queen:queues')['queues']),
        );
        $this->eventually(static fn() => (new Scrape($site))->sum('queen_queue_longest_running_seconds') > 0);
    }

    #[Group('release')]
    public function testCountersOutliveTwoHundredWorkers(): void
    {
        $this->testCountersOutliveTheWindowAndTheWorkers(fifties: 4);
    }

    public function testCountersOutliveTheWindowAndTheWorkers(int $fifties = 1): void
    {
        $app = $this->app(Scrape::ENV);
        $app->run('foreach ([1, 2, 3] as $_) Queue::push(new App\Queues\Chore("throw"))');
        $app->work()->succeeded();
        $series = array_keys((new Scrape($app->serve()))->samples('queen_'));

        // Forked, since booting each would take minutes on a busy machine.
        $fiftyWorkers = 'Artisan::all(); app("queue.worker"); app("queue.failer"); Cache::get("warm"); dispatch_sync(new App\Queues\Chore);
        Queue::push(new App\Queues\Chore); Queue::pop()->delete(); DB::statement("pragma synchronous = off");
        for ($n = 0; $n < 50; $n++) {
            if (pcntl_fork() === 0) {
                Queue::push(new App\Queues\Chore($n % 5 === 0 ? "die" : "nothing"));
                Artisan::call("queue:work", ["--sleep" => 0, $n % 2 === 0 ? "--stop-when-empty" : "--once" => true]);
                exit;
            }
            pcntl_wait($status);
            DB::table("jobs")->delete();
        }';
        array_map($app->run(...), array_fill(0, $fifties, $fiftyWorkers));
        $later = 'Illuminate\Support\Carbon::setTestNow(now()->addHours(2));';
        $app->write('routes/web.php', "<?php {$later}");

        $scrape = new Scrape($app->serve());
        $this->assertSame($series, array_keys($scrape->samples('queen_')));
        $this->assertSame(
            [40 * $fifties, 3, 10 * $fifties],
            array_values(array_filter($scrape->samples('queen_job_attempts_total'))),
        );
        $this->assertSame(0, $scrape->sum('queen_workers'));
        $this->assertSame(
            [],
            $app->run($later . 'return app(QueenMonitor\Native\Reports::class)->jobs("1h")->classes'),
        );
    }
}
