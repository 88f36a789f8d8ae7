<?php

declare(strict_types=1);

namespace Tests\Counting;

use PHPUnit\Framework\Attributes\DataProviderExternal;
use PHPUnit\Framework\Attributes\Group;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\TestCase;

final class ExactnessTest extends TestCase
{
    public function testEightWorkersKilledAtRandomCountEachAttemptOnce(): void
    {
        $this->assertKillsLeaveTheCountsExact('sqlite', 2000);
    }

    #[Group('release')]
    #[DataProviderExternal(Services::class, 'everyStore')]
    public function testALongRunOfKillsCountsEachAttemptOnce(string $store): void
    {
        $this->assertKillsLeaveTheCountsExact($store, $store === 'sqlite' ? 20_000 : 4000);
    }

    public function testCountsArriveWhileAWorkerIsIdleOrInsideALongJob(): void
    {
        $hosts = [];
        foreach (['idle' => '', 'busy' => 'App\Jobs\Long::dispatch()'] as $name => $then) {
            $env = Services::storeEnv('redis');
            [$worker, $reader] = [$this->app($env), $this->app($env)];
            Jobs::write($worker, 'Quick', 'usleep(500_000); $this->note("done");');
            Jobs::write($worker, 'Long', 'sleep(600);', 'public $timeout = 0;');
            $worker->run("App\\Jobs\\Quick::dispatch(); {$then}");
            $hosts[$name] = [$worker->start('queue:work', '--sleep=600', '--timeout=0'), $reader];
        }

        // The reader is another host, so it cannot publish the worker's spool itself.
        foreach ($hosts as [$process, $reader]) {
            $this->eventually(fn() => $this->assertSame(['App\Jobs\Quick' => ['processed' => 1]], $reader->outcomes()));
            $this->assertTrue($process->isRunning());
        }
    }

    public function testRuntimeIsTheJobsOwnWithNestedJobsAndWithoutDeferredWork(): void
    {
        $app = $this->app();
        Jobs::write($app, 'Inner', 'usleep(50_000); throw new RuntimeException();');
        $class = Jobs::write($app, 'Outer', <<<'PHP'
            $began = hrtime(true);
            usleep(250_000);
            try { Inner::dispatchSync(); } catch (RuntimeException) {}
            defer(fn () => sleep(3));
            $this->note((string) ((hrtime(true) - $began) / 1e6));
            PHP);
        $app->run("{$class}::dispatch()");

        $app->work();

        $classes = $app->json('queen:jobs')['classes'];
        $this->assertSame([$class], array_column($classes, 'class'));
        $this->assertEqualsWithDelta((float) $app->read('storage/notes') + 1400, $classes[0]['max_ms'], 1401);
    }

    public function testWaitRunsFromWhenAJobBecameDue(): void
    {
        foreach ([[], Services::redisQueueEnv()] as $driver) {
            $app = $this->app($driver);
            Jobs::write($app, 'Late', '');
            Jobs::write($app, 'RetriedByHand', '');
            Jobs::write($app, 'Released', '$this->attempts() === 1 && $this->release();', 'public $tries = 2;');
            $app->run(<<<'PHP'
                Carbon\Carbon::setTestNow(now()->subHours(3));
                App\Jobs\Late::dispatch()->delay(3600);
                App\Jobs\RetriedByHand::dispatch()->onQueue('old');
                $job = Queue::pop('old');
                app('queue.failer')->log($job->getConnectionName(), 'default', $job->getRawBody(), new Exception());
                App\Jobs\Released::dispatch();
                PHP);
            $app->artisan('queue:retry', 'all')->succeeded();

            $app->work();

            $waits = array_column($app->json('queen:jobs')['classes'], null, 'class');
            $this->assertEqualsWithDelta(7200_000, $waits['App\Jobs\Late']['wait_max_ms'], 120_000);
            $this->assertEqualsWithDelta(60_000, $waits['App\Jobs\RetriedByHand']['wait_max_ms'] ?? -1, 60_000);
            // Its second attempt waited next to nothing, and on Redis that cannot be known.
            $this->assertSame($driver === [], $waits['App\Jobs\Released']['wait_p50_ms'] < 120_000);
        }
    }

    public function testAnSqsQueueIsOneSeriesUnderItsConfiguredName(): void
    {
        $app = $this->app(['SQS_SUFFIX' => '-production']);
        $app->run(<<<'PHP'
            foreach (['https://sqs.eu-west-1.amazonaws.com/123456789012/orders-production.fifo', 'orders.fifo'] as $queue) {
                app('queue.worker')->process('sqs', new class($queue) extends Illuminate\Queue\Jobs\Job implements Illuminate\Contracts\Queue\Job {
                    public function __construct(string $queue) { [$this->queue, $this->connectionName] = [$queue, 'sqs']; }
                    public function getJobId() { return 'id'; }
                    public function getRawBody() { return '{"job":"Order@handle"}'; }
                    public function attempts() { return 1; }
                    public function fire() {}
                }, new Illuminate\Queue\WorkerOptions());
            }
            PHP);

        $this->assertSame(['orders.fifo'], $app->json('queen:jobs')['queues']);
        $this->assertSame(['Order' => ['processed' => 2]], $app->outcomes('--queue=orders.fifo'));
        $this->assertSame([], $app->outcomes('--queue=other'));
    }

    public function testMemoryStaysFlatOverJobsThatSucceedThrowReleaseAndNest(): void
    {
        $app = $this->app();
        $growth = $app->run(<<<'PHP'
            $job = fn (int $n) => new class($n) extends Illuminate\Queue\Jobs\Job implements Illuminate\Contracts\Queue\Job {
                public function __construct(private int $n) { [$this->queue, $this->connectionName] = ['default', 'stub']; }
                public function getJobId() { return $this->n; }
                public function getRawBody() { return json_encode(['uuid' => "u{$this->n}", 'displayName' => "Import #{$this->n}", 'data' => ['commandName' => 'Import']]); }
                public function attempts() { return 1; }
                public function fire() {
                    match ($this->n % 4) {
                        0 => null,
                        1 => throw new RuntimeException("boom {$this->n}"),
                        2 => $this->release(),
                        3 => event(new Illuminate\Queue\Events\JobProcessing('sync', new Illuminate\Queue\Jobs\SyncJob(app(), '{}', 'sync', 'sync'))),
                    };
                }
            };
            $private = fn () => (int) preg_replace('/.*RssAnon:\s*(\d+).*/s', '$1', file_get_contents('/proc/self/status'));
            $options = new Illuminate\Queue\WorkerOptions(maxTries: 0);
            for ($n = 0; $n < 100_000; $n++) {
                $before = $n === 10_000 ? $private() : $before ?? 0;
                try { app('queue.worker')->process('stub', $job($n), $options); } catch (RuntimeException) {}
            }
            queen_monitor_worker_stopping(false);
            return $private() - $before;
            PHP);

        $this->assertLessThan(4096, $growth, 'kilobytes');
        $this->assertSame(
            ['Import' => ['processed' => 50_000, 'released' => 25_000, 'retried' => 25_000]],
            $app->outcomes(),
        );
    }

    private function assertKillsLeaveTheCountsExact(string $store, int $jobs): void
    {
        $app = $this->app([
            ...Services::storeEnv($store),
            ...Services::redisQueueEnv(),
            'CACHE_STORE' => 'array',
            'REDIS_QUEUE_RETRY_AFTER' => 5,
        ]);
        // One in 500 kills its own worker, so that some kills are sure to fall inside a job.
        $class = Jobs::write($app, 'Logged', <<<'PHP'
            $this->note('began');
            $this->with % 500 === 0 && $this->attempts() === 1 ? posix_kill(getmypid(), SIGKILL) : usleep(500);
            $this->note('ended');
            PHP, 'public $tries = 0;');
        $app->run("Queue::bulk(array_map(fn (\$n) => new {$class}(\$n), range(1, {$jobs})))");

        $randomKills = $this->workWhileKilling($app, $jobs);

        $notes = array_count_values(explode("\n", $app->read('storage/notes')));
        $outcomes = $app->outcomes()[$class];
        ['processed' => $processed, 'crashed' => $crashed] = $outcomes;
        $this->assertCount(2, $outcomes);
        $this->assertGreaterThan(0, $randomKills);
        // A kill can also fall between our record and the job's own note, at either end: once for each at most.
        $this->assertContains($processed + $crashed - $notes['began'], range(0, $randomKills));
        $this->assertContains($notes['ended'] - $processed, range(0, $randomKills));
        $this->assertContains($crashed - ($notes['began'] - $notes['ended']), range(0, $randomKills));
        $this->assertSame([], glob("{$app->path}/storage/queen-monitor/*/*.journal"));
    }

    /** Gives the number of workers that it killed. */
    private function workWhileKilling(App $app, int $jobs): int
    {
        mt_srand(7);
        $start = static fn() => $app->start('queue:work', '--sleep=0.2', '--quiet');
        [$workers, $kills] = [array_map($start, range(0, 7)), 0];
        $ended = static fn() => substr_count($app->read('storage/notes'), 'ended');
        for (
            $deadline = time() + 600, $next = 1;
            $ended() < $jobs && time() < $deadline;
            usleep(mt_rand(1000, 50_000))
        ) {
            if ($ended() >= $next) {
                $workers[mt_rand(0, 7)]->signal(SIGKILL);
                [$kills, $next] = [$kills + 1, $next + intdiv($jobs, 20)];
            }
            $workers = array_map(static fn(Process $worker) => $worker->isRunning() ? $worker : $start(), $workers);
        }
        $workers[] = $start();
        $this->eventually(static fn() => $app->run('return Queue::size()') === 0);
        array_map(static fn(Process $worker) => $worker->stop(), $workers);

        return $kills;
    }
}
