<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Dashboard\Visitor;

final class BacklogTest extends ActingTestCase
{
    #[TestWith(['sqlite'])]
    #[TestWith(['redis'])]
    #[TestWith(['postgres'])]
    public function testASmallQueueIsCountedExactly(string $server): void
    {
        $app = $this->appOn($server);
        self::with($app, <<<'PHP'
            Single::dispatch(1)->onQueue('mail');
            Queue::pop('mail');
            Refund::dispatch(2, extra: str_repeat('"é\\', 9000))->onQueue('mail');
            Queue::pop('mail')->release();
            foreach (range(1, 130) as $number) Deliver::dispatch($number)->onQueue('mail');
            Sealed::dispatch(3)->onQueue('mail')->delay(600);
            Queue::pushRaw('{"damaged', 'mail');
            Deliver::dispatch(4);
            PHP);

        $backlog = $app->json(
            'queen:backlog',
            ' ' . (str_ends_with($server, 'redis') ? 'Redis' : 'database') . ': mail',
        );

        $shares = static fn(string $list) => array_column($backlog[$list], 'jobs', 'class');
        $this->assertEquals(
            ['App\Acting\Deliver' => 130, 'App\Acting\Refund' => 1, '(unknown)' => 1],
            $shares('classes'),
        );
        $this->assertSame([['App\Acting\Sealed' => 1], ['App\Acting\Single' => 1]], [
            $shares('delayed_classes'),
            $shares('reserved_classes'),
        ]);
        $this->assertSame([false, null, null], [
            $backlog['sampled'],
            $backlog['drain_seconds'],
            $backlog['out_per_minute'],
        ]);
        // No worker that reports has taken the reserved job, so another may be at work.
        $this->assertSame('Whether it drains is unknown: its workers cannot be seen.', $backlog['outlook']);
    }

    #[Group('release')]
    #[TestWith(['phpredis'])]
    #[TestWith(['mariadb'])]
    public function testASmallQueueIsCountedExactlyWithMoreClients(string $server): void
    {
        $this->testASmallQueueIsCountedExactly($server);
    }

    #[TestWith(['sqlite'])]
    #[TestWith(['redis'])]
    #[TestWith(['postgres'])]
    public function testALargeOneIsSampledOverItsWholeLength(string $server): void
    {
        $app = $this->appOn($server);
        self::with($app, <<<'PHP'
            [$deliver, $refund, $sealed] = array_map(function ($job) {
                Queue::push($job);
                return tap(Queue::pop())->delete()->getRawBody();
            }, [new Deliver, new Refund, new Sealed]);
            // The last class is all at the far end, and the other two take turns.
            foreach (range(0, 59) as $thousand) {
                $payloads = array_map(fn ($n) => $thousand >= 48 ? $sealed : ($n % 4 === 0 ? $refund : $deliver), range(1, 1000));
                Queue::getDefaultDriver() === 'redis'
                    ? app('redis')->rpush('queues:default', ...$payloads)
                    : DB::table('jobs')->insert(array_map(fn ($payload) => ['queue' => 'default', 'payload' => $payload, 'attempts' => 0, 'available_at' => time(), 'created_at' => time()], $payloads));
            }
            PHP);

        $backlog = $app->json('queen:backlog');

        $this->assertSame([true, 60_000], [$backlog['sampled'], array_sum(array_column($backlog['classes'], 'jobs'))]);
        $this->assertEqualsWithDelta(
            ['App\Acting\Deliver' => 36_000, 'App\Acting\Refund' => 12_000, 'App\Acting\Sealed' => 12_000],
            array_column($backlog['classes'], 'jobs', 'class'),
            3000,
        );
        $this->assertSays($app->artisan('queen:backlog')->text(), 'sampled over the whole length');
    }

    #[Group('release')]
    #[TestWith(['phpredis'])]
    #[TestWith(['mariadb'])]
    public function testALargeOneIsSampledOverItsWholeLengthWithMoreClients(string $server): void
    {
        $this->testALargeOneIsSampledOverItsWholeLength($server);
    }

    public function testItsPaceIsThatOfItsRealWorkers(): void
    {
        $app = $this->appOn('redis');
        self::with($app, 'foreach (range(1, 900) as $number) Deliver::dispatch($number, null, milliseconds: 200)');
        $this->assertNull($app->json('queen:backlog')['workers_needed']);
        $worker = $app->start('queue:work');
        $this->eventually(static fn() => substr_count($app->read('storage/ran'), "\n") >= 40);

        $backlog = $app->json('queen:backlog', 'redis:default', '--within=1 min');

        // A busy machine can only make the jobs slower.
        $this->assertSame(['draining', 0], [$backlog['trend'], $backlog['in_per_minute']]);
        $this->assertEqualsWithDelta(240, $backlog['out_per_minute'], 65);
        $this->assertEqualsWithDelta(
            (60 * $backlog['pending']) / $backlog['out_per_minute'],
            $backlog['drain_seconds'],
            0.1 * $backlog['drain_seconds'],
        );
        $this->assertContains($backlog['workers_needed'], [3, 4]);
        $visitor = (new Visitor($app->serve()))->get('/queen');
        $this->assertSays(
            $visitor->get($visitor->attribute('#queues tbody a', 'href'))->text('#outlook'),
            'It drains in about',
            '1 worker would drain it in 10 min',
        );

        $worker->stop();
        $backlog = $app->json('queen:backlog', '--within=60');
        $this->assertSame(['not_draining', null], [$backlog['trend'], $backlog['drain_seconds']]);
        $this->assertContains($backlog['workers_needed'], [3, 4]);
    }
}
