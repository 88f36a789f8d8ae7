<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Cures\PrintedCure;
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

        $cure = PrintedCure::of($app, 'left_lock');
        $cure->run('queen:locks', '--force');
        $cure->mended();
        $this->assertSame(['2'], array_column($app->json('queen:locks')['locks'], 'name'));
        self::with($app, 'Single::dispatch(1, null)');
        $this->assertSame([2, 1], self::ran($app));
    }

    #[Group('release')]
    #[TestWith(['phpredis', 'redis'])]
    #[TestWith(['mariadb', 'database'])]
    public function testAUniqueLockIsReleasedOnlyOnceItsJobIsGoneFromTheQueueWithMoreClients(
        string $queue,
        string $cache,
    ): void {
        $this->testAUniqueLockIsReleasedOnlyOnceItsJobIsGoneFromTheQueue($queue, $cache);
    }

    private function running(App $app, string $class): Process
    {
        self::with($app, "{$class}::dispatch(1, null, milliseconds: 55_000)");
        $worker = $app->start('queue:work');
        $this->eventually(static fn() => ($app->json('queen:workers')['workers'][0]['job'] ?? null) !== null);

        return $worker;
    }
}
