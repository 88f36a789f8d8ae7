<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;

/** What is enough to call a lock left, and what is not. */
final class LockEvidenceTest extends ActingTestCase
{
    public function testALockWhoseJobLivesIsNeverLeftWhereverThatJobIs(): void
    {
        $app = $this->app(['CACHE_STORE' => 'database']);
        // Both classes have run on the default queue, and one has been killed there.
        self::with($app, 'Single::dispatch(0, null); Exclusive::dispatch(1, null, milliseconds: 55_000)');
        $worker = $app->start('queue:work');
        $this->eventually(static fn() => self::held($app) === ['laravel-queue-overlap:App\Acting\Exclusive:account-1']);
        $worker->kill();

        self::with($app, 'Single::dispatch(2, null)->onQueue("rare"); Single::dispatch(3, null)->delay(3600)');
        self::with($app, 'Exclusive::dispatch(4, null, milliseconds: 55_000)->onQueue("far")');
        $holders = [
            self::unmonitoredWorker($app, '--queue=far'),
            self::inBackground($app, 'App\Acting\Exclusive::dispatchSync(5, null, milliseconds: 55_000)'),
            self::inBackground(
                $app,
                'App\Acting\Single::dispatch(6, null, milliseconds: 55_000)->onConnection("sync")',
            ),
            self::inBackground($app, 'App\Acting\Single::dispatch(7, null)->afterResponse(); sleep(55)'),
        ];
        $this->eventually(static fn() => count(self::held($app)) === 7);

        $states = self::states($app);
        $cures = implode(' ', array_column(self::findings($app, 'left_lock', later: 5), 'cure'));
        $ids = array_column($app->json('queen:locks')['locks'], 'id', 'name');
        array_map(static fn(Process $holder) => $holder->kill(), $holders);
        $this->assertSame(
            [
                2 => 'in_use',
                3 => 'in_use',
                6 => 'unsure',
                7 => 'unsure',
                'account-1' => 'left',
                'account-4' => 'unsure',
                'account-5' => 'unsure',
            ],
            $states,
        );
        $this->assertSays($cures, "--release={$ids['account-1']}");
    }

    #[TestWith(['redis'])]
    #[TestWith(['postgres'])]
    public function testAJobThatGoesRoundItsQueueIsFoundByEveryLook(string $queue): void
    {
        $app = $this->appOn($queue, ['CACHE_STORE' => 'database']);
        self::with($app, <<<'PHP'
            $middleware = (new Illuminate\Queue\Middleware\WithoutOverlapping('taken'))->withPrefix('')->shared();
            Cache::lock('taken')->get();
            Single::dispatch(1, null)->through([$middleware])
            PHP);
        $worker = self::unmonitoredWorker($app, '--tries=0', '--sleep=0');
        $this->eventually(static fn() => substr_count($worker->text(), 'RUNNING') > 3);

        $states = $app->run(<<<'PHP'
            $look = fn () => app(QueenMonitor\Sources\Locks\Locks::class)->survey(app(QueenMonitor\Native\Reports::class));
            return array_count_values(array_map(fn () => $look()->report->locks[0]->state, range(1, 40)))
            PHP);
        $worker->kill();
        $this->assertSame(['in_use' => 40], $states);
    }

    public function testAJobThatWaitsForItsTransactionKeepsItsLock(): void
    {
        $app = $this->appOn('redis', ['CACHE_STORE' => 'redis']);
        $dispatcher = self::inBackground($app, <<<'PHP'
            DB::transaction(function () {
                App\Acting\Single::dispatch(1, null)->afterCommit();
                while (!is_file(storage_path('commit'))) usleep(20_000);
            })
            PHP);
        $this->eventually(static fn() => self::states($app) !== []);
        $this->assertSame([1 => 'unsure'], self::states($app));

        $app->write('storage/commit', '');
        $dispatcher->wait()->succeeded();
        $this->assertSame([1 => 'in_use'], self::states($app));
    }

    #[TestWith(['sqlite', 'database'])]
    #[TestWith(['redis', 'redis'])]
    public function testAClearedJobsLockIsLeftThoughOthersOfItsClassOrItsChildrenWait(
        string $queue,
        string $cache,
    ): void {
        $app = $this->appOn($queue, ['CACHE_STORE' => $cache]);
        self::with($app, 'App\Acting\Spawning::dispatch(1, null, milliseconds: 55_000)');
        $worker = $app->start('queue:work');
        $this->eventually(static fn() => is_file("{$app->path}/storage/spawned"));
        $worker->kill();
        self::with($app, <<<'PHP'
            Single::dispatch(1, null)->onQueue('other');
            Single::dispatch(2, null, str_repeat('long ', 9000));
            App\Acting\Titled::dispatch(7, null)
            PHP);
        $app->artisan('queue:clear')->succeeded();

        $this->assertSame(
            [
                ['App\Acting\Single',   '2', 'left'],
                ['App\Acting\Spawning', '',  'left'],
                ['App\Acting\Titled',   '7', 'left'],
                ['App\Acting\Single',   '1', 'in_use'],
            ],
            array_map(static fn(array $lock) => [
                $lock['class'],
                $lock['name'],
                $lock['state'],
            ], $app->json('queen:locks')['locks']),
        );
    }

    public function testADispatchThatFailedAfterTakingItsLockIsAFindingWhoseCureWorks(): void
    {
        $app = $this->app(['CACHE_STORE' => 'database']);
        self::with($app, <<<'PHP'
            Schema::rename('jobs', 'away');
            rescue(function () { Single::dispatch(1, null); }, report: false);
            Schema::rename('away', 'jobs');
            rescue(function () { Single::dispatch(2, null, fn () => 'cannot be serialised'); }, report: false);
            Single::dispatch(3, null)
            PHP);

        $this->assertSame(['warning'], array_column(self::findings($app, 'left_lock'), 'severity'));
        $this->assertSame([1 => 'left', 2 => 'left', 3 => 'in_use'], self::states($app));
        [$finding] = self::findings($app, 'left_lock');
        $this->assertSays($finding['message'], 'dispatch failed');
        $this->assertSame(1, preg_match('/php artisan (queen:locks \S+)$/', $finding['cure'], $cure));
        $app->artisan(...explode(' ', $cure[1]), ...['--force'])->succeeded();

        self::with($app, 'foreach ([1, 2, 3] as $number) Single::dispatch($number, null)');
        $this->assertSame([[3, 1, 2], []], [self::ran($app), self::findings($app, 'left_lock')]);
    }

    public function testAWorkerNotesADispatchThatFailedInItsJobAndNamesTheLockThatItsTimeoutLeaves(): void
    {
        $app = $this->app([...Services::redisQueueEnv(), 'CACHE_STORE' => 'redis']);
        self::with($app, <<<'PHP'
            App\Acting\Spawning::dispatch(1, null, extra: 'unserialisable');
            Exclusive::dispatch(2, null, milliseconds: 55_000)
            PHP);
        // The timeout kills it, so no shutdown function runs.
        $app->work('--timeout=3');

        $this->assertSame([5 => 'left', 'account-2' => 'left'], self::states($app));
    }

    public function testAQueueTooLongForOneReadIsSearchedToItsEndAndSoIsAnotherCache(): void
    {
        $app = $this->app([...Services::redisQueueEnv(), 'CACHE_STORE' => 'database']);
        self::with($app, <<<'PHP'
            config(['cache.default' => 'redis']);
            Single::dispatch(1, null);
            Single::dispatch(2, null)->onConnection('database');
            foreach (['redis', 'database'] as $connection) {
                foreach (range(1, 6) as $thousand) {
                    Queue::connection($connection)->bulk(array_fill(0, 1000, new Deliver(0, null)));
                }
            }
            Single::dispatch(3, null)->delay(600);
            Single::dispatch(4, null)->onConnection('database')
            PHP);

        $this->assertSame(array_fill(1, 4, 'in_use'), self::states($app));

        $app->run(<<<'PHP'
            foreach (array_chunk(range(1, 5001), 300) as $numbers) {
                DB::table('cache_locks')->insert(array_map(fn ($number) => [
                    'key' => Cache::getPrefix() . "laravel-queue-overlap:{$number}",
                    'owner' => 'anyone',
                    'expiration' => time() + 600,
                ], $numbers));
            }
            PHP);
        // The second verdict may be given the first one's search.
        foreach ([0, 1] as $later) {
            $this->assertSame(
                ['Not all locks were looked at'],
                array_column(self::findings($app, 'left_lock', $later), 'title'),
            );
        }
    }

    /** @return list<string> */
    private static function held(App $app): array
    {
        return $app->run(
            'return DB::table("cache_locks")->pluck("key")->map(fn ($key) => Str::chopStart($key, Cache::getPrefix()))',
        );
    }

    /** By name. */
    private static function states(App $app): array
    {
        $states = array_column($app->json('queen:locks')['locks'], 'state', 'name');
        ksort($states, SORT_STRING);

        return $states;
    }

    private static function unmonitoredWorker(App $app, string ...$options): Process
    {
        $env = [...$app->processEnv, 'QUEEN_JOB_METRICS' => 'false'];

        return new Process([$app->binary, 'artisan', 'queue:work', ...$options], $app->path, $env);
    }

    private static function inBackground(App $app, string $statements): Process
    {
        return $app->php('-r', <<<PHP
            require 'vendor/autoload.php';
            (require 'bootstrap/app.php')->make(Illuminate\\Contracts\\Console\\Kernel::class)->bootstrap();
            {$statements};
            PHP);
    }
}
