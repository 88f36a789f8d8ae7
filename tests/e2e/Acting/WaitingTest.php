<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Cures\PrintedCure;
use Tests\Dashboard\Visitor;
use Tests\Support\App;

final class WaitingTest extends ActingTestCase
{
    #[Group('release')]
    #[TestWith(['phpredis']), TestWith(['mariadb'])]
    public function testTheSameWithOtherClients(string $server): void
    {
        $this->testJobsAreListedHeldPutBackHastenedAndRemovedAndTheOthersKeepTheirOrder($server);
    }

    #[TestWith(['redis']), TestWith(['sqlite']), TestWith(['postgres'])]
    public function testJobsAreListedHeldPutBackHastenedAndRemovedAndTheOthersKeepTheirOrder(string $server): void
    {
        $app = $this->appOn($server);
        self::with($app, 'foreach (range(1, 90) as $n) ($n % 3 ? Deliver::class : Refund::class)::dispatch($n, null);
            Refund::dispatch(91, null)->delay(3600); Deliver::dispatch(92, null)->delay(3600); Sealed::dispatch(93, null)');
        $before = $app->json('queen:waiting', '--class=refund')['jobs'];
        $this->assertSame([...range(3, 90, 3), null], array_column($before, 'place'));
        $this->assertSame(
            range(6, 10),
            array_column($app->json('queen:waiting', 'default', '--limit=5', '--page=2')['jobs'], 'place'),
        );

        $this->assertSame([31, 0], self::moved($app, '--class=Refund', '--hold', '--dry-run'));
        $this->assertSame([31, 31], self::moved($app, '--class=Refund', '--hold'));
        $this->assertSame(
            array_column($before, 'job_id'),
            array_column($app->json('queen:waiting', '--state=Held')['jobs'], 'job_id'),
        );
        $this->assertSame(
            [['default', 61, 1, 31]],
            array_map(static fn($queue) => [
                $queue['queue'],
                $queue['pending'],
                $queue['delayed'],
                $queue['held'],
            ], $app->json('queen:queues')['queues']),
        );
        $this->assertSame([1, 1], self::moved($app, '--class=Sealed', '--remove'));
        $this->assertSame([1, 1], self::moved($app, '--all', '--run-now'));
        $this->assertSame([1, 1], self::moved($app, "--job={$before[0]['job_id']}", '--remove'));
        $stayers = [...array_values(array_diff(range(1, 90), range(3, 90, 3))), 92];
        $this->assertSame($stayers, self::ran($app));

        $this->assertSame([30, 30], self::moved($app, '--all', '--put-back'));
        $this->assertSame([...$stayers, ...range(6, 90, 3)], self::ran($app));
        $this->assertSame(
            [['delayed', $before[30]['due_at']]],
            array_map(static fn($job) => [$job['state'], $job['due_at']], $app->json('queen:waiting')['jobs']),
        );
        $this->assertSame(
            ['put_back', 'remove', 'run_now', 'remove', 'hold'],
            array_column($app->json('queen:audit')['actions'], 'action'),
        );
    }

    #[TestWith(['redis']), TestWith(['sqlite'])]
    public function testARemovedJobLeavesNoLockAndNoBatchThatCannotEnd(string $server): void
    {
        $app = $this->appOn($server, ['CACHE_STORE' => 'database']);
        $batch = self::with($app, 'Single::dispatch(1, null); Single::dispatch(2, null)->delay(60);
            return Bus::batch([new Deliver(3, null), [new Refund(4, null), new Deliver(5, null)]])->allowFailures()
                ->then(fn () => touch(storage_path("then")))
                ->finally(fn () => touch(storage_path("finally")))->dispatch()->id');

        $this->assertSays(
            implode(' ', self::answer($app, 'queen:waiting', '--class=Refund', '--remove', '--force')['notes']),
            "The batch {$batch} counts 2 jobs as failed",
            '1 later link of 1 chain will never run',
        );
        $this->assertSame([2, 2], self::moved($app, '--class=Single', '--remove'));

        $this->assertSame([], $app->json('queen:locks')['locks']);
        $this->assertSame([3], self::ran($app));
        $this->assertSame([false, true], [
            is_file("{$app->path}/storage/then"),
            is_file("{$app->path}/storage/finally"),
        ]);
        $this->assertSame([[], []], [
            $app->json('queen:waiting')['jobs'],
            self::findings($app, 'stalled_batch', later: 7200),
        ]);
        $this->assertSays(
            $app->artisan('queen:batches')->text(),
            '1 processed, 2 removed from their queue',
            'It has ended',
        );
    }

    #[TestWith(['redis']), TestWith(['sqlite'])]
    public function testHeldJobsRaiseNoAlertAreInTheVerdictAndRunAfterThePrintedCure(string $server): void
    {
        $app = $this->appOn($server, ['CACHE_STORE' => 'database']);
        self::with($app, 'Deliver::dispatch(9, null)');
        $app->work();
        self::with(
            $app,
            'Single::dispatch(1, null)->onQueue("rare"); Bus::batch([new Deliver(2, null)])->onQueue("rare")->dispatch()',
        );
        self::moved($app, 'rare', '--all', '--hold');

        $this->assertSame(['in_use'], array_column($app->json('queen:locks')['locks'], 'state'));
        foreach (['no_workers', 'long_wait', 'left_lock', 'stalled_batch'] as $kind) {
            $this->assertSame([], self::findings($app, $kind, later: 7200), $kind);
        }
        $this->assertSays($app->artisan('queen:batches')->text(), '1 of them held on', '--put-back');
        $this->assertSays($app->artisan('queen:status')->text(), '2 jobs held on', '. 2 jobs held.');
        $cure = PrintedCure::of($app, 'held');
        $app->artisan(...explode(' ', $cure->take('/run: php artisan (.+)/')), ...['--force'])->succeeded();

        $this->assertSame([9, 1, 2], self::ran($app, '--queue=rare'));
        $this->assertSame([], self::findings($app, 'held'));
    }

    public function testBadInputChangesNothingAndADamagedPayloadIsListedAndLeft(): void
    {
        $app = $this->appOn('redis');
        self::with(
            $app,
            'app("redis")->rpush("queues:default", "\xff{", \'{"task":"celery"}\'); Deliver::dispatch(1, null)',
        );

        foreach ([
            'take them all with --all' => ['--remove', '--state=pending'],
            '--tag is empty' => ['--remove', '--tag='],
            'only one of' => ['--remove', '--hold', '--all'],
            'An action takes all that match' => ['--remove', '--all', '--limit=1'],
            'Did you mean redis:default' => ['defualt', '--remove', '--all'],
            'pending, delayed or held' => ['--state=running'],
            'is for jobs that are held' => ['--put-back', '--all', '--state=pending'],
        ] as $cause => $arguments) {
            $this->assertSays(self::answer($app, 'queen:waiting', '--force', ...$arguments)['error'], $cause);
        }
        $this->assertSays(self::answer($app, 'queen:waiting', '--remove', '--all')['error'], 'Add --force');
        $this->assertSays(
            $app->artisan('queen:waiting', '--class=Deliv*', '--hold')->text(),
            'on redis:default',
            'App\Acting\Deliver.',
        );
        self::with($app, 'Deliver::dispatch(2, null)->onConnection("database")');
        $app->artisan('queue:work', 'database', '--queue=other', '--once', '--sleep=0');
        $this->assertSame([2, 2], self::moved($app, 'default', '--all', '--remove'));
        $this->assertSame(
            ['Its payload is damaged.', "It is not a job of Laravel's."],
            array_column($app->json('queen:waiting')['jobs'], 'flaw'),
        );
    }

    public function testAnotherDriverSaysThatItCannot(): void
    {
        $app = $this->app(['QUEUE_CONNECTION' => 'own'])->configure('queue', [
            'connections' => ['own' => ['driver' => 'own']],
        ]);
        $app->write(
            'routes/console.php',
            '<?php Queue::extend("own", fn () => new Illuminate\Queue\Connectors\NullConnector);',
        );

        $this->assertSays($app->artisan('queen:waiting', 'default')->text(), 'Only redis and database can');
        $this->assertSays(
            self::answer($app, 'queen:waiting', 'default', '--all', '--hold')['error'],
            'Only redis and database can',
        );
    }

    public function testOneSearchFindsAJobWhereverItIsOrSaysWhereItLookedAndWhatWouldSwallowIt(): void
    {
        $app = $this->appOn('redis', ['CACHE_STORE' => 'database']);
        self::with($app, 'foreach (["default", "default", "mail"] as $queue) App\Acting\Stuck::dispatch("sleep")->onQueue($queue);
            App\Acting\Stuck::dispatch("sleep")->delay(600); Cache::lock("laravel_unique_job:App\\\\Acting\\\\Single:4711")->get()');
        self::moved($app, 'mail', '--all', '--hold');
        $app->start('queue:work');
        $this->eventually(static fn() => $app->json('queen:history', 'way:sleep')['now']['running'] !== []);

        $this->assertSays(
            $app->artisan('queen:history', 'stuck')->text(),
            'running App\Acting\Stuck',
            'tagged way:sleep',
            'place 1',
            'delayed App',
            'held App',
        );
        $this->assertSame(
            ['held'],
            array_column($app->json('queen:history', '--class=Stuck', '--queue=mail')['now']['waiting'], 'state'),
        );
        $this->assertNull($app->json('queen:history', 'way:sleep', '--outcome=failed')['now']);
        $this->assertSays(
            $app->artisan('queen:history', 'order:4711')->text(),
            'No waiting job matches in',
            'redis:mail',
            'A unique lock of App\Acting\Single',
        );
        $this->assertSame([], $app->json('queen:history', 'order:711')['now']['swallowing_locks']);
    }

    public function testTheQueuesPageShowsArgumentsAndMovesOnlyWhatItsPreviewShowed(): void
    {
        $app = $this->appOn('redis');
        self::with(
            $app,
            'Deliver::dispatch(1, null, ["colour" => "<b>teal"]); foreach (range(2, 81) as $n) Refund::dispatch($n, null)',
        );
        $visitor = (new Visitor($app->serve()))->get('/queen/queue?name=redis:default');
        [$job, $arguments] = [
            $visitor->attribute('#jobs tbody th a', 'href'),
            $visitor->attribute('#jobs tbody .button', 'href'),
        ];
        $this->assertCount(25, $visitor->texts('#jobs tbody tr'));
        $this->assertSays($visitor->get($job)->text('#now'), 'Pending', 'place 1');
        $this->assertSays($visitor->get($arguments)->text('#arguments'), '<b>teal');

        $visitor->get($visitor->get('/queen/queue?name=redis:default&class=Refund')->attribute('#hold-all', 'href'));
        $this->assertSays($visitor->text('#confirm'), 'Hold 80 jobs?');
        self::with($app, 'Refund::dispatch(82, null)');
        $visitor->submit('#move');

        $this->eventually(static fn() => $app->json('queen:audit')['actions'][0]['state'] === 'done');
        $this->assertSame([1, 82], self::ran($app));
        $this->assertSame('80 held', $visitor->get('/queen/queue?name=redis:default')->text('#held'));
    }

    /** How many matched, and how many were moved. */
    private static function moved(App $app, string ...$arguments): array
    {
        $answer = $app->json('queen:waiting', '--force', ...$arguments);

        return [$answer['matched'], $answer['done']];
    }
}
