<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Dashboard\Visitor;

final class BatchesTest extends BatchTestCase
{
    #[TestWith(['sqlite'])]
    #[TestWith(['postgres'])]
    public function testItsFailuresAreShownByCauseAndRetriedUntilItFinishes(string $server): void
    {
        $app = self::failing($this->appOn($server), <<<'PHP'
            Deliver::dispatch(9)->onQueue('imports');
            Bus::batch([new Deliver(1, null), new Deliver(2), new Deliver(3), new Refund(4, 'Wrapped up')])
                ->name('Import <b>')->onQueue('imports')->allowFailures()->then(fn () => touch(storage_path('then')))->dispatch();
            PHP, '--queue=imports');

        [$batch] = $app->json('queen:batches')['batches'];
        $this->assertSame(['Import <b>', 'failed', 'imports', 4, 1, 3, 0], [
            $batch['name'],
            $batch['state'],
            $batch['queue'],
            $batch['total'],
            $batch['processed'],
            $batch['failed'],
            $batch['pending'],
        ]);
        $one = $app->json('queen:batches', strtoupper($batch['id']));
        $this->assertSame(
            ['Carrier is down' => 2, 'Delivery gave up' => 1],
            array_column($one['causes'], 'jobs', 'message'),
        );
        $this->assertSays($one['findings'][0]['cure'], "queen:retry --batch={$batch['id']}");

        $visitor = (new Visitor($app->serve()))->get('/queen/batches');
        $visitor->get($visitor->attribute('#batches tbody a', 'href'));
        $this->assertSame(['Import <b>', ['2', '1']], [
            $visitor->text('h1'),
            $visitor->texts('#causes [data-label=Jobs]'),
        ]);
        $visitor->get($visitor->attribute('#retry-batch', 'href'))->submit('#sweep');
        $this->eventually(static fn() => $app->json('queen:audit')['actions'][0]['state'] === 'done');

        $this->assertSame([1, 2, 3, 4], self::ran($app, '--queue=imports'));
        $this->assertFileExists("{$app->path}/storage/then");
        [$batch] = $app->json('queen:batches')['batches'];
        $this->assertSame(['finished', 0, 1], [$batch['state'], $batch['failed'], self::failedCount($app)]);
        $this->assertSame(0, $app->json('queen:retry', "--batch={$batch['id']}", '--force')['matched']);
    }

    #[Group('release')]
    #[TestWith(['mariadb'])]
    public function testItsFailuresAreShownByCauseAndRetriedUntilItFinishesWithMoreClients(string $server): void
    {
        $this->testItsFailuresAreShownByCauseAndRetriedUntilItFinishes($server);
    }

    #[TestWith(['redis'])]
    #[TestWith(['postgres'])]
    public function testEachOfItsJobsIsFoundWhereItIs(string $server): void
    {
        $app = $this->appOn($server);
        $id = self::batch($app, '[
            [new Deliver(1), new Deliver(2)],
            new Deliver(3, null, milliseconds: 90_000),
            [new Deliver(4, extra: str_repeat("long", 5000)), new Deliver(5)],
            (new Deliver(6))->delay(3600),
        ]');
        $worker = $app->start('queue:work', '--queue=imports', '--timeout=100');
        $this->eventually(
            static fn() => (
                in_array(
                    $id,
                    array_column(array_column($app->json('queen:workers')['workers'], 'job'), 'batch_id'),
                    true,
                )
                && self::failedCount($app) === 1
                && self::judged($app, $id)['jobs']['running'] === 1
            ),
        );

        $this->assertEquals(
            ['running' => 1, 'waiting' => 1, 'delayed' => 1, 'chained' => 1, 'failed' => 1, 'behind_failed' => 1],
            array_filter(self::judged($app, $id, later: 70)['jobs']),
        );
        $worker->signal(SIGKILL);
        $this->eventually(static fn() => self::judged($app, $id, later: 70)['jobs']['running'] === 0);
        $app->artisan('queue:clear', '--queue=imports')->succeeded();
        $this->assertEquals(
            ['failed' => 1, 'behind_failed' => 1, 'gone' => 4],
            array_filter(self::judged($app, $id, later: 70)['jobs']),
        );
    }

    #[Group('release')]
    #[TestWith(['mariadb'])]
    #[TestWith(['phpredis'])]
    public function testEachOfItsJobsIsFoundWhereItIsWithMoreClients(string $server): void
    {
        $this->testEachOfItsJobsIsFoundWhereItIs($server);
    }

    public function testOneWhoseCallbackTimedOutIsSaidToHaveDoneItsWork(): void
    {
        $app = $this->app()->write('storage/callback.php', '<?php return static fn () => sleep(30);');
        $id = self::with($app, <<<'PHP'
            $jobs = [new Deliver(1, null), new Deliver(2, null)];

            return Bus::batch($jobs)->then(require storage_path('callback.php'))->dispatch()->id
            PHP);
        $app->work('--timeout=2');

        $batch = $this->eventually(static fn() => ($batch = self::judged($app, $id))['skipped'] === 0 ? $batch : false);
        $this->assertSame(['cancelled', 2, 1], [$batch['state'], $batch['processed'], $batch['failed_afterwards']]);
        $this->assertSays(self::follow($app, $batch)[0], 'callback.php');
        $this->assertSays(
            $app->artisan('queen:retry', "--batch={$id}", '--dry-run')->text(),
            'may have failed after its work',
        );
    }

    public function testARunningOneHasATimeLeftAndCanBeCancelledFromItsPage(): void
    {
        $app = $this->app();
        $id = self::with(
            $app,
            'return Bus::batch(array_map(fn ($n) => new Deliver($n, null, milliseconds: 200), range(1, 400)))->dispatch()->id',
        );
        $app->start('queue:work', '--sleep=0.1');
        $batch = $this->eventually(static fn() => ($batch = $app->json(
            'queen:batches',
            '--unfinished',
        )['batches'][0])['processed'] > 40
                ? $batch
                : false);

        $this->assertEqualsWithDelta(0.28 * $batch['pending'], $batch['seconds_left'], 0.12 * $batch['pending']);
        $visitor = (new Visitor($app->serve()))->get("/queen/batches/batch?id={$id}")->submit('#cancel-batch');
        $this->assertSame('Cancelled', $visitor->text('#batch .badge'));
        $this->eventually(static fn() => $app->run('return Queue::size()') === 0);
        $this->assertLessThan(400, substr_count($app->read('storage/ran'), "\n"));
    }
}
