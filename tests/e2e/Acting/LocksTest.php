<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Dashboard\Visitor;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;

final class LocksTest extends ActingTestCase
{
    #[TestWith(['database'])]
    #[TestWith(['redis'])]
    public function testAKilledJobsOverlapLockIsNamedAndReleasedButARunningOnesIsNot(string $cache): void
    {
        $app = $this->app([...Services::redisQueueEnv(), 'CACHE_STORE' => $cache]);
        $worker = $this->running($app, 'Exclusive');
        [$lock] = $app->json('queen:locks')['locks'];
        $this->assertSame(['App\Acting\Exclusive', 'account-1', 'in_use'], [
            $lock['class'],
            $lock['name'],
            $lock['state'],
        ]);
        $this->assertSays(
            $app->artisan('queen:locks', "--release={$lock['id']}", '--force')->text(),
            'was not released',
        );

        $worker->kill();
        $finding = $this->eventually(static fn() => self::findings($app, 'left_lock')[0] ?? false);
        $this->assertSame('A lock keeps App\Acting\Exclusive from running', $finding['title']);
        $this->assertSays(
            "{$finding['message']} {$finding['cure']}",
            'the worker was killed',
            "queen:locks --release={$lock['id']}",
        );
        self::with($app, 'Exclusive::dispatch(1, null)');
        $this->assertSame([], self::ran($app));

        $visitor = (new Visitor($app->serve()))->get('/queen/locks')->submit("#release-{$lock['id']}");
        $this->assertSame('Released an overlap lock of App\Acting\Exclusive.', $visitor->text('#flash'));
        self::with($app, 'Exclusive::dispatch(1, null)');
        $this->assertSame([[1], []], [self::ran($app), self::findings($app, 'left_lock')]);
        $this->assertStringNotContainsString('account-1', $app->artisan('queen:audit')->output());
    }

    #[TestWith(['sqlite', 'database'])]
    #[TestWith(['redis', 'redis'])]
    #[TestWith(['phpredis', 'redis'])]
    #[TestWith(['mariadb', 'database'])]
    public function testAUniqueLockIsReleasedOnlyOnceItsJobIsGoneFromTheQueue(string $queue, string $cache): void
    {
        $app = $this->appOn($queue, ['CACHE_STORE' => $cache]);
        $this->running($app, 'Single')->kill();

        [$lock] = $app->json('queen:locks')['locks'];
        $this->assertSame('awaits_retry', $lock['state']);
        $this->assertSame(['notice'], array_column(self::findings($app, 'left_lock'), 'severity'));
        $this->assertSame(1, $app->artisan('queen:locks', "--release={$lock['id']}", '--force')->exitCode);

        $app->artisan('queue:clear')->succeeded();
        // A later job of the class, with a lock of its own, says nothing of the first.
        self::with($app, 'Single::dispatch(1, null); Single::dispatch(2, null)');
        $this->assertSame(
            ['1' => 'left', '2' => 'in_use'],
            array_column($app->json('queen:locks')['locks'], 'state', 'name'),
        );
        $this->assertSame(
            'A lock keeps App\Acting\Single from being dispatched',
            self::findings($app, 'left_lock')[0]['title'],
        );

        $this->assertCount(1, $app->json('queen:locks', "--release={$lock['id']}", '--force')['locks']);
        self::with($app, 'Single::dispatch(1, null)');
        $this->assertSame([2, 1], self::ran($app));
    }

    public function testAllThatAreLeftGoInOneStepAndAnUnsureOneOnlyAtAStatedRisk(): void
    {
        $app = $this->app(['CACHE_STORE' => 'database']);
        self::with($app, 'foreach (range(1, 110) as $number) Single::dispatch($number, null)');
        $app->artisan('queue:clear')->succeeded();
        self::with($app, <<<'PHP'
            Single::dispatch(200, null);
            foreach ([300, 301] as $number) Cache::lock("laravel_unique_job:App\\Acting\\Single:{$number}")->get()
            PHP);
        $held = static fn(): int => $app->run('return DB::table("cache_locks")->count()');

        $dry = $app->json('queen:locks', '--release=left', '--dry-run');
        $ids = array_column($dry['locks'], 'id', 'name');
        $this->assertSame([110, 0, 113], [count($dry['selected']), $dry['released'], $held()]);
        $this->assertSays(self::answer($app, 'queen:locks', '--release=left')['error'], 'Release 110 locks', '--force');
        $this->assertSays(self::answer($app, 'queen:locks', '--release=', '--force')['error'], 'Name the locks');

        // What was previewed is no longer so for one lock, which has a new owner, and another has since been left.
        $visitor = new Visitor($app->serve());
        $visitor->get($visitor->get('/queen/locks')->attribute('#release-left', 'href'));
        $this->assertCount(110, $visitor->texts('#confirm tbody tr'));
        self::with($app, <<<'PHP'
            Cache::lock('laravel_unique_job:App\Acting\Single:1')->forceRelease();
            Single::dispatch(1, null);
            Single::dispatch(201, null)->onQueue('other')
            PHP);
        $app->artisan('queue:clear', '--queue=other')->succeeded();
        $this->assertCount(110, $app->json('queen:locks', '--release=left', '--dry-run')['selected']);
        $flash = $visitor->submit('#release')->text('#flash');
        $this->assertSays($flash, 'Released 109 locks of App\Acting\Single.', '1 lock not released');
        $this->assertSame([1, 4], [$app->json('queen:locks', '--release=left', '--force')['released'], $held()]);

        $risk = 'the job runs twice';
        $this->assertSays(self::answer($app, 'queen:locks', "--release={$ids[300]}")['error'], $risk);
        $this->assertSays(self::answer($app, 'queen:locks', "--release={$ids[300]}", '--force')['error'], $risk);
        $forced = self::answer($app, 'queen:locks', "--release={$ids[300]},{$ids[200]}", '--force', '--accept-risk');
        $this->assertSame([1, [$ids[200]]], [$forced['released'], array_column($forced['not_released'], 'id')]);
        $visitor->get($visitor->get('/queen/locks')->attribute("#lock-{$ids[301]} a.button", 'href'));
        $this->assertSays($visitor->text('#confirm'), $risk);
        $this->assertSays($visitor->submit('#release')->text('#flash'), 'Released a unique lock', 'may be in use');
        $this->assertSame([[1 => 'in_use', 200 => 'in_use'], [1, 1, 1, 109]], [
            array_column($app->json('queen:locks')['locks'], 'state', 'name'),
            array_column($app->json('queen:audit')['actions'], 'done'),
        ]);
    }

    public function testACacheThatCannotListItsLocksSaysSo(): void
    {
        $this->assertSays(
            $this->app(['CACHE_STORE' => 'file'])->artisan('queen:locks')->text(),
            'cache driver [file] cannot be listed',
        );
    }

    private function running(App $app, string $class): Process
    {
        self::with($app, "{$class}::dispatch(1, null, milliseconds: 55_000)");
        $worker = $app->start('queue:work');
        $this->eventually(static fn() => ($app->json('queen:workers')['workers'][0]['job'] ?? null) !== null);

        return $worker;
    }
}
